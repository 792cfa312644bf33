import { z } from 'zod';
import type { Writer } from '../../accounts/writer.js';
import { oneOf, parse, strict, wholeNumber } from '../../input/fields.js';
import { invalid, quote } from '../../plumbing/errors.js';
import { fromRedisBits } from '../../redis/bits.js';
import type { Connection } from '../../redis/connection.js';
import { openForeignRedis, readBytes } from '../../redis/foreign.js';
import type { Store } from '../../store/store.js';
import { dayFrom, type EpochDay, formatDay } from '../../time/days.js';
import type { ImportRedisOptions, ImportSummary } from '../api.js';
import { type Reading, runImport, textField, tooLate, transferFields } from '../run-import.js';
import { compileKeyPattern, type KeyParts, type KeyPattern } from './key-pattern.js';
import { addDays, MonthBits } from './month-bits.js';

const redisOptions = strict({
  ...transferFields,
  from: z.union([textField, z.array(textField).min(1)], { error: 'must be a URL, or a list of URLs.' }),
  layout: oneOf(['user-month', 'day', 'bitmapist', 'since-2020']),
  key: textField,
  firstBit: wholeNumber(0, 1).optional(),
  sharedBit: oneOf(['31st', '1st', 'both']).optional(),
});

/** More than a user's key needs for every day up to 2199. */
const USER_KEY_BYTES = 16 * 1024;
const PAGE_BYTES = 64 * 1024;

/** The parts that a layout's keys can have, in alphabetical order, and an example. */
const SHAPES = {
  'user-month': [['month user year'], 'sign:{user}:{yyyy}{mm}'],
  day: [['day month year'], 'dau:{yyyy}-{mm}-{dd}'],
  bitmapist: [['day month year'], "active (the event's name)"],
  'since-2020': [['user', 'month user year'], 'sign:{user} or sign:{user}:{yyyy}{mm}'],
} satisfies Record<string, [string[], string]>;

function patternOf({ layout, key, firstBit, sharedBit }: ImportRedisOptions): KeyPattern {
  const pattern = compileKeyPattern(layout === 'bitmapist' ? `trackist_${key}_{yyyy}-{m}-{d}` : key);
  const [shapes, example] = SHAPES[layout];
  if (!shapes.includes(pattern.parts.toSorted().join(' ')))
    throw invalid(`--key ${quote(key)} does not fit the layout ${layout}. Give one such as ${example}.`);
  if (layout === 'user-month' && firstBit === undefined)
    throw invalid(
      'Say which bit is day 1: --first-bit 0 if the old code sets offset day - 1, or --first-bit 1 if it sets offset day.',
    );
  if (layout !== 'user-month' && firstBit !== undefined)
    throw invalid('--first-bit is for the layout user-month. Leave it out.');
  if (layout !== 'since-2020' && sharedBit) throw invalid('--shared-bit is for the layout since-2020. Leave it out.');
  return pattern;
}

/** The dates that (year - 2020) * 365 + (month - 1) * 30 + day - 1 takes to an offset: none, one, or a 31st and a 1st. */
export function datesAt(offset: number): EpochDay[] {
  const [year, rest] = [2020 + Math.floor(offset / 365), offset % 365];
  const [month, day] = [Math.floor(rest / 30) + 1, (rest % 30) + 1];
  return [dayFrom(year, month - 1, day + 30), dayFrom(year, month, day)].filter((date) => date !== null);
}

interface Found extends KeyParts {
  key: string;
  where: string;
}

async function readDayKey(redis: Connection, { days, bad, progressed }: Reading, found: Found): Promise<void> {
  const day = dayFrom(found.year, found.month, found.day);
  if (day === null) return bad.add(found.where, 'its name holds no real date.');
  if (days.isTooLate(day)) return bad.add(found.where, tooLate(days, day));
  for (let start = 0; ; start += PAGE_BYTES) {
    const bytes = await readBytes(redis, found.key, start, PAGE_BYTES);
    if (!bytes) return bad.add(found.where, 'it is not a bitmap.');
    for (const offset of fromRedisBits(bytes)) {
      const spilling = days.add(String(8 * start + offset), day);
      if (spilling) await spilling;
    }
    progressed();
    if (bytes.length < PAGE_BYTES) return;
  }
}

/** Gives how many of the bits were shared. */
async function addSince2020(
  reading: Reading,
  { where, user }: Found,
  offsets: number[],
  { sharedBit }: ImportRedisOptions,
): Promise<number> {
  const found: EpochDay[] = [];
  let shared = 0;
  for (const offset of offsets) {
    const dates = datesAt(offset).filter((day) => !reading.days.isTooLate(day));
    if (dates.length === 2) shared++;
    if (dates.length === 0) reading.bad.add(where, `offset ${offset} is no date up to tomorrow.`);
    else if (dates.length === 1 || sharedBit === 'both') found.push(...dates);
    else if (sharedBit) found.push(dates[sharedBit === '31st' ? 0 : 1] as EpochDay);
    else
      reading.bad.add(
        where,
        `offset ${offset} is ${dates.map(formatDay).join(' or ')} (choose with --shared-bit 31st, 1st or both).`,
      );
  }
  await addDays(reading, where, user, found);
  return shared;
}

async function readKeys(
  redis: Connection,
  pattern: KeyPattern,
  options: ImportRedisOptions,
  reading: Reading,
): Promise<ImportSummary['understood']> {
  const { layout, firstBit = 0, sharedBit = 'skipped' } = options;
  const months = new MonthBits(reading);
  let [keys, otherKeys, shared] = [0, 0, 0];

  async function addUserKey(found: Found, bytes: Buffer | null): Promise<void> {
    if (found.key.includes('\uFFFD')) return reading.bad.add(found.where, 'its name is not UTF-8 text.');
    if (!bytes || bytes.length === USER_KEY_BYTES) return reading.bad.add(found.where, 'it is not a bitmap of days.');
    const offsets = fromRedisBits(bytes);
    const daysFrom = (first: number): number[] => offsets.map((offset) => offset - first + 1);
    if (layout === 'user-month')
      return months.add({ ...found, chosen: daysFrom(firstBit), other: daysFrom(1 - firstBit) });
    if (pattern.parts.includes('month')) {
      const chosen = daysFrom((found.year - 2020) * 365 + (found.month - 1) * 30);
      return months.add({ ...found, chosen, other: chosen });
    }
    shared += await addSince2020(reading, found, offsets, options);
  }

  for await (const names of redis.scan(pattern.glob)) {
    const page = names.flatMap((key): Found[] => {
      const parts = pattern.read(key);
      return parts ? [{ ...parts, key, where: `key ${JSON.stringify(key.slice(0, 200))}` }] : [];
    });
    keys += page.length;
    otherKeys += names.length - page.length;
    if (pattern.parts.includes('user')) {
      const values = await Promise.all(page.map(({ key }) => readBytes(redis, key, 0, USER_KEY_BYTES)));
      for (const [index, found] of page.entries()) await addUserKey(found, values[index] ?? null);
    } else for (const found of page) await readDayKey(redis, reading, found);
    reading.progressed();
  }
  if (keys === 0)
    throw invalid(
      `No key at ${redis.address} matches ${quote(options.key)}. Check --key, and the database number in the URL.`,
    );
  months.refuseWrongChoice(`--first-bit ${firstBit}`, `--first-bit ${1 - firstBit}`);
  return {
    store: redis.address,
    layout,
    keys: String(keys),
    ...(otherKeys > 0 && { similarKeysLeftOut: String(otherKeys) }),
    ...(layout === 'user-month' && { firstBit: String(firstBit) }),
    ...(shared > 0 && { sharedBits: `${shared} (${sharedBit})` }),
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
