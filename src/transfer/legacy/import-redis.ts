import { z } from 'zod';
import { dayField, oneOf, parse, strict, wholeNumber } from '../../input/fields.js';
import type { Writer } from '../../members/writer.js';
import { invalid, quote } from '../../plumbing/errors.js';
import type { Connection } from '../../redis/connection.js';
import { openForeignRedis } from '../../redis/foreign.js';
import type { Store } from '../../store/store.js';
import type { ImportRedisOptions, ImportSummary } from '../api.js';
import { type Reading, runImport, textField, transferFields } from '../run-import.js';
import { dayBitmaps, daySets } from './day-keys.js';
import { serializedGlob, textOf } from './java-values.js';
import { compileKeyPattern, type KeyPattern } from './key-pattern.js';
import type { FoundKey, OpenKeyReader } from './redis-keys.js';
import { userMonths, usersSince, usersSince2020, userYears } from './user-keys.js';

/** The options that only some layouts take. */
const FLAGS = { firstBit: '--first-bit', since: '--since', sharedBit: '--shared-bit' };
type Option = keyof typeof FLAGS;

interface RedisLayout {
  /** The parts that its keys can have, in alphabetical order. */
  shapes: string[];
  example: string;
  open: OpenKeyReader;
  takes?: Option[];
  /** An option that it cannot do without, and how to ask for it. */
  needs?: [Option, string];
}

const askFirstBit = (day: string): [Option, string] => [
  'firstBit',
  `Say which bit is day 1: --first-bit 0 if the old code sets offset ${day} - 1, or --first-bit 1 if it sets offset ${day}.`,
];

const LAYOUTS: Record<ImportRedisOptions['layout'], RedisLayout> = {
  'user-month': {
    shapes: ['month user year'],
    example: 'sign:{user}:{yyyy}{mm}',
    open: userMonths,
    takes: ['firstBit'],
    needs: askFirstBit('day'),
  },
  'user-year': {
    shapes: ['user year'],
    example: 'sign:{user}:{yyyy}',
    open: userYears,
    takes: ['firstBit'],
    needs: askFirstBit('dayOfYear'),
  },
  'user-since': {
    shapes: ['user'],
    example: 'sign:{user}',
    open: usersSince,
    takes: ['since', 'firstBit'],
    needs: ['since', 'Say which day offset 0 is, as --since 2024-01-01.'],
  },
  day: { shapes: ['day month year'], example: 'dau:{yyyy}-{mm}-{dd}', open: dayBitmaps },
  'day-set': { shapes: ['day month year'], example: 'signed:{yyyy}-{mm}-{dd}', open: daySets },
  bitmapist: { shapes: ['day month year'], example: "active (the event's name)", open: dayBitmaps },
  'since-2020': {
    shapes: ['user', 'month user year'],
    example: 'sign:{user} or sign:{user}:{yyyy}{mm}',
    open: usersSince2020,
    takes: ['sharedBit'],
  },
};

const redisOptions = strict({
  ...transferFields,
  from: z.union([textField, z.array(textField).min(1)], { error: 'must be a URL, or a list of URLs.' }),
  layout: oneOf(Object.keys(LAYOUTS) as [string, ...string[]]),
  key: textField,
  firstBit: wholeNumber(0, 1).optional(),
  since: dayField.optional(),
  sharedBit: oneOf(['31st', '1st', 'both']).optional(),
});

function patternOf(options: ImportRedisOptions): KeyPattern {
  const { layout, key } = options;
  const pattern = compileKeyPattern(layout === 'bitmapist' ? `trackist_${key}_{yyyy}-{m}-{d}` : key);
  const { shapes, example, takes = [], needs } = LAYOUTS[layout];
  if (!shapes.includes(pattern.parts.toSorted().join(' ')))
    throw invalid(`--key ${quote(key)} does not fit the layout ${layout}. Give one such as ${example}.`);
  if (needs && options[needs[0]] === undefined) throw invalid(needs[1]);
  const extra = (Object.keys(FLAGS) as Option[]).find((name) => options[name] !== undefined && !takes.includes(name));
  if (extra) throw invalid(`${FLAGS[extra]} is not for the layout ${layout}. Leave it out.`);
  return pattern;
}

/** The keys that match as they are, then those that match inside Spring's prefix. */
async function* namesLike(redis: Connection, glob: string): AsyncGenerator<Buffer[]> {
  yield* redis.scan(Buffer.from(glob));
  // A glob that starts with * has found both kinds.
  if (!glob.startsWith('*')) yield* redis.scan(serializedGlob(glob));
}

async function readKeys(
  redis: Connection,
  pattern: KeyPattern,
  options: ImportRedisOptions,
  reading: Reading,
): Promise<ImportSummary['understood']> {
  const reader = LAYOUTS[options.layout].open(redis, reading, options);
  let [keys, otherKeys] = [0, 0];
  for await (const names of namesLike(redis, pattern.glob)) {
    const page: FoundKey[] = [];
    for (const key of names) {
      const text = textOf(key);
      const name = text ?? key.toString();
      const [parts, where] = [pattern.read(name), `key ${JSON.stringify(name.slice(0, 200))}`];
      if (parts) keys++;
      if (!parts) otherKeys++;
      else if (text === null) reading.bad.add(where, 'its name is not UTF-8 text.');
      else page.push({ ...parts, key, where });
    }
    await reader.read(page);
    reading.progressed();
  }
  if (keys === 0)
    throw invalid(
      `No key at ${redis.address} matches ${quote(options.key)}. Check --key, and the database number in the URL.`,
    );
  return {
    store: redis.address,
    layout: options.layout,
    keys: String(keys),
    ...(otherKeys > 0 && { similarKeysLeftOut: String(otherKeys) }),
    ...reader.finish?.(),
  };
}

export function importRedis(store: Store, writer: Writer, given: unknown): Promise<ImportSummary> {
  const options = parse(redisOptions, given, 'options') as ImportRedisOptions;
  const pattern = patternOf(options);
  return runImport(store, writer, options, async (reading) => {
    const redis = await openForeignRedis(options.from);
    return readKeys(redis, pattern, options, reading).finally(() => redis.close());
  });
}
