// Reads the days of a home-made check-in from its Redis.
import { invalid, quote } from '../../plumbing/errors.js';
import { openForeignRedis } from '../../redis/foreign.js';
import type { DayImport, Understood } from '../day-import.js';
import type { RedisImport } from '../options.js';
import { flagName } from '../questions.js';
import { readDayBitmaps, readDaySets } from './day-keys.js';
import { compileKeyPattern, type KeyPattern } from './key-pattern.js';
import type { KeyScan } from './redis-keys.js';
import { readUserPeriods, readUsersSince2020 } from './user-keys.js';

/** The options that only some layouts take. */
const OPTIONS = ['firstBit', 'since', 'sharedBit'] as const;

const REQUESTS = {
  firstBit:
    'Say which bit is day 1: --first-bit 0 if the old code sets offset day - 1, or --first-bit 1 for offset day. In a year, day is dayOfYear.',
  since: 'Say which day offset 0 is, as --since 2024-01-01.',
};

interface RedisLayout {
  /** A pattern must have the same parts as one of these. */
  examples: string[];
  read(scan: KeyScan): Promise<void>;
  needs?: keyof typeof REQUESTS;
  allows?: (typeof OPTIONS)[number];
}

const LAYOUTS: Record<RedisImport['layout'], RedisLayout> = {
  'user-month': { examples: ['sign:{user}:{yyyy}{mm}'], read: readUserPeriods, needs: 'firstBit' },
  'user-year': { examples: ['sign:{user}:{yyyy}'], read: readUserPeriods, needs: 'firstBit' },
  'user-since': { examples: ['sign:{user}'], read: readUserPeriods, needs: 'since', allows: 'firstBit' },
  'since-2020': { examples: ['sign:{user}', 'sign:{user}:{yyyy}{mm}'], read: readUsersSince2020, allows: 'sharedBit' },
  day: { examples: ['dau:{yyyy}-{mm}-{dd}'], read: readDayBitmaps },
  'day-set': { examples: ['signed:{yyyy}-{mm}-{dd}'], read: readDaySets },
  bitmapist: { examples: ['active'], read: readDayBitmaps },
};

/** Throws if the key or the other options do not fit the layout. */
function patternOf(options: RedisImport): KeyPattern {
  const { layout, key } = options;
  const { examples, needs, allows } = LAYOUTS[layout];
  const compile = (text: string): KeyPattern =>
    compileKeyPattern(layout === 'bitmapist' ? `trackist_${text}_{yyyy}-{m}-{d}` : text);
  const pattern = compile(key);
  if (!examples.some((example) => compile(example).parts === pattern.parts))
    throw invalid(`--key ${quote(key)} does not fit the layout ${layout}. Give one such as ${examples.join(' or ')}.`);
  if (needs && options[needs] === undefined) throw invalid(REQUESTS[needs]);
  const stray = OPTIONS.find((name) => options[name] !== undefined && name !== needs && name !== allows);
  if (stray) throw invalid(`${flagName(stray)} is not for the layout ${layout}. Leave it out.`);
  return pattern;
}

export async function readRedis(days: DayImport, options: RedisImport): Promise<Understood> {
  const pattern = patternOf(options);
  const redis = await openForeignRedis(options.from);
  const understood = { store: redis.address, layout: options.layout };
  await LAYOUTS[options.layout].read({ redis, days, options, pattern, understood }).finally(() => redis.close());
  return understood;
}
