// The Redis layouts with keys for each user, in which a bit is a day.
import { invalid } from '../../plumbing/errors.js';
import { fromRedisBits } from '../../redis/bits.js';
import type { Connection } from '../../redis/connection.js';
import { readBytes } from '../../redis/foreign.js';
import { dayFrom, type EpochDay, formatDay, readDay } from '../../time/days.js';
import type { ImportRedisOptions } from '../api.js';
import type { Reading } from '../run-import.js';
import { isCounter, otherKindOf } from './not-bitmaps.js';
import { addDays, monthOfBits, type Period, PeriodBits, periodOfBits } from './period-bits.js';
import type { FoundKey, KeyReader, OpenKeyReader } from './redis-keys.js';

/** More than a user's key needs for every day up to 2199. */
const USER_KEY_BYTES = 16 * 1024;
/** Among a million users, some have a shorter bitmap that looks like text. */
const SHORTEST_TEXT = 16;

function byUser(
  redis: Connection,
  { bad }: Reading,
  add: (found: FoundKey, offsets: number[]) => Promise<void>,
  finish: () => Record<string, string>,
): KeyReader {
  // The bits of the 3rd and the 4th are the text "0", so one key that holds a number shows nothing.
  let areAllCounters = true;
  let firstCounter: string | undefined;

  async function readKey(found: FoundKey, bytes: Buffer | null): Promise<void> {
    if (!bytes || bytes.length === USER_KEY_BYTES) return bad.add(found.where, 'it is not a bitmap of days.');
    const kind = await otherKindOf(redis, found.key, bytes, SHORTEST_TEXT);
    if (kind) return bad.add(found.where, `it is not a bitmap, but ${kind}.`);
    areAllCounters &&= await isCounter(redis, found.key, bytes);
    firstCounter ??= found.where;
    return add(found, fromRedisBits(bytes));
  }

  return {
    async read(page) {
      const values = await Promise.all(page.map(({ key }) => readBytes(redis, key, 0, USER_KEY_BYTES)));
      for (const [index, found] of page.entries()) await readKey(found, values[index] ?? null);
    },
    finish() {
      if (areAllCounters && firstCounter)
        throw invalid(
          `Nothing was imported, because ${firstCounter} is not a bitmap but a number, like every key that matches. Check --key.`,
        );
      return finish();
    },
  };
}

/** For keys in which the first day of a period is at `--first-bit`. */
function periodKeys(periodOf: (found: FoundKey, options: ImportRedisOptions) => Period): OpenKeyReader {
  return (redis, reading, options) => {
    const { firstBit = 0, since } = options;
    const periods = new PeriodBits(reading);
    const add = (found: FoundKey, offsets: number[]): Promise<void> => {
      const daysFrom = (first: number): number[] => offsets.map((offset) => offset - first + 1);
      const period = periodOf(found, options);
      return periods.add({ ...found, period, chosen: daysFrom(firstBit), other: daysFrom(1 - firstBit) });
    };
    return byUser(redis, reading, add, () => {
      periods.refuseWrongChoice(`--first-bit ${firstBit}`, `--first-bit ${1 - firstBit}`);
      return { ...(since && { since }), firstBit: String(firstBit) };
    });
  };
}

export const userMonths = periodKeys(({ year, month }) => monthOfBits(year, month));
export const userYears = periodKeys(({ year }) => periodOfBits(`${year}`, dayFrom(year, 1, 1), dayFrom(year, 12, 31)));
export const usersSince = periodKeys((_, { since = '' }) => periodOfBits(`those since ${since}`, readDay(since)));

/** The dates that (year - 2020) * 365 + (month - 1) * 30 + day - 1 takes to an offset: none, one, or a 31st and a 1st. */
export function datesAt(offset: number): EpochDay[] {
  const [year, rest] = [2020 + Math.floor(offset / 365), offset % 365];
  const [month, day] = [Math.floor(rest / 30) + 1, (rest % 30) + 1];
  return [dayFrom(year, month - 1, day + 30), dayFrom(year, month, day)].filter((date) => date !== null);
}

/** Gives how many of the bits were shared. */
async function addSince2020(
  reading: Reading,
  { where, user }: FoundKey,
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

export const usersSince2020: OpenKeyReader = (redis, reading, options) => {
  const months = new PeriodBits(reading);
  let shared = 0;
  async function add(found: FoundKey, offsets: number[]): Promise<void> {
    const { year, month } = found;
    if (Number.isNaN(month)) shared += await addSince2020(reading, found, offsets, options);
    else {
      const chosen = offsets.map((offset) => offset - (year - 2020) * 365 - (month - 1) * 30 + 1);
      await months.add({ ...found, period: monthOfBits(year, month), chosen, other: chosen });
    }
  }
  return byUser(redis, reading, add, () => ({
    ...(shared > 0 && { sharedBits: `${shared} (${options.sharedBit ?? 'skipped'})` }),
  }));
};
