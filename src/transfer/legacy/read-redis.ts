// Reads the days of a home-made check-in from its Redis.
import { invalid, quote } from '../../plumbing/errors.js';
import { openForeignRedis } from '../../redis/foreign.js';
import type { DayImport } from '../day-import.js';
import type { RedisImport } from '../options.js';
import type { Understood } from '../run-import.js';
import { readDayBitmaps, readDaySets } from './day-keys.js';
import { compileKeyPattern, type KeyPattern } from './key-pattern.js';
import type { KeyScan } from './redis-keys.js';
import { readUserMonths, readUsersSince, readUsersSince2020, readUserYears } from './user-keys.js';

/** The options that only some layouts take. */
const FLAGS = { firstBit: '--first-bit', since: '--since', sharedBit: '--shared-bit' };
type Option = keyof typeof FLAGS;

interface RedisLayout {
  /** The sets of parts that its keys can have, each in alphabetical order. */
  parts: string[];
  example: string;
  read(scan: KeyScan): Promise<void>;
  takes?: Option[];
  /** An option that it cannot do without, and the message that asks for it. */
  needs?: [Option, string];
}

const askFirstBit = (day: string): [Option, string] => [
  'firstBit',
  `Say which bit is day 1: --first-bit 0 if the old code sets offset ${day} - 1, or --first-bit 1 if it sets offset ${day}.`,
];

const LAYOUTS: Record<RedisImport['layout'], RedisLayout> = {
  'user-month': {
    parts: ['month user year'],
    example: 'sign:{user}:{yyyy}{mm}',
    read: readUserMonths,
    takes: ['firstBit'],
    needs: askFirstBit('day'),
  },
  'user-year': {
    parts: ['user year'],
    example: 'sign:{user}:{yyyy}',
    read: readUserYears,
    takes: ['firstBit'],
    needs: askFirstBit('dayOfYear'),
  },
  'user-since': {
    parts: ['user'],
    example: 'sign:{user}',
    read: readUsersSince,
    takes: ['since', 'firstBit'],
    needs: ['since', 'Say which day offset 0 is, as --since 2024-01-01.'],
  },
  day: { parts: ['day month year'], example: 'dau:{yyyy}-{mm}-{dd}', read: readDayBitmaps },
  'day-set': { parts: ['day month year'], example: 'signed:{yyyy}-{mm}-{dd}', read: readDaySets },
  bitmapist: { parts: ['day month year'], example: "active (the event's name)", read: readDayBitmaps },
  'since-2020': {
    parts: ['user', 'month user year'],
    example: 'sign:{user} or sign:{user}:{yyyy}{mm}',
    read: readUsersSince2020,
    takes: ['sharedBit'],
  },
};

/** Throws if the key or the other options do not fit the layout. */
function patternOf(options: RedisImport): KeyPattern {
  const { layout, key } = options;
  const pattern = compileKeyPattern(layout === 'bitmapist' ? `trackist_${key}_{yyyy}-{m}-{d}` : key);
  const { parts, example, takes = [], needs } = LAYOUTS[layout];
  if (!parts.includes(pattern.parts.toSorted().join(' ')))
    throw invalid(`--key ${quote(key)} does not fit the layout ${layout}. Give one such as ${example}.`);
  if (needs && options[needs[0]] === undefined) throw invalid(needs[1]);
  const extra = (Object.keys(FLAGS) as Option[]).find((name) => options[name] !== undefined && !takes.includes(name));
  if (extra) throw invalid(`${FLAGS[extra]} is not for the layout ${layout}. Leave it out.`);
  return pattern;
}

export async function readRedis(days: DayImport, options: RedisImport): Promise<Understood> {
  const pattern = patternOf(options);
  const redis = await openForeignRedis(options.from);
  const understood = { store: redis.address, layout: options.layout };
  await LAYOUTS[options.layout].read({ redis, days, options, pattern, understood }).finally(() => redis.close());
  return understood;
}
