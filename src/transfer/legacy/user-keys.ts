// The Redis layouts with keys for each user, in which a bit is a day.
import { invalid } from '../../plumbing/errors.js';
import { fromRedisBits } from '../../redis/bits.js';
import { readBytes } from '../../redis/foreign.js';
import { dayFrom, type EpochDay, formatDay, LAST_DAY, plus, readDay } from '../../time/days.js';
import { isCounter, otherKindOf } from './not-bitmaps.js';
import { monthOfBits, type Period, PeriodBits } from './period-bits.js';
import { addDays, type FoundKey, type KeyScan, keysOf } from './redis-keys.js';

/** More than a user's key needs for every day up to 2199. */
const USER_KEY_BYTES = 16 * 1024;
/** A shorter value is never taken for text, since among a million users some have a short bitmap that looks like it. */
const SHORTEST_TEXT = 16;

/** Each key that is a bitmap, with the offsets of the bits that are set. */
async function* bitmapsOf(scan: KeyScan): AsyncGenerator<[FoundKey, number[]]> {
  const { redis, days } = scan;
  // One key that holds a number proves nothing: the bits of the 3rd and the 4th, for example, spell the text "0".
  let areAllCounters = true;
  let firstKey: string | undefined;
  for await (const page of keysOf(scan)) {
    const values = await Promise.all(page.map(({ key }) => readBytes(redis, key, 0, USER_KEY_BYTES)));
    for (const [index, found] of page.entries()) {
      const bytes = values[index];
      const isReadable = bytes && bytes.length < USER_KEY_BYTES;
      const kind = isReadable && (await otherKindOf(redis, found.key, bytes, SHORTEST_TEXT));
      if (!isReadable || kind) {
        days.leftOut.addBad(found.where, kind ? `it is not a bitmap, but ${kind}.` : 'it is not a bitmap of days.');
        continue;
      }
      areAllCounters &&= await isCounter(redis, found.key, bytes);
      firstKey ??= found.where;
      yield [found, fromRedisBits(bytes)];
    }
  }
  if (areAllCounters && firstKey)
    throw invalid(
      `Nothing was imported, because ${firstKey} is not a bitmap but a number, like every key that matches. Check --key.`,
    );
}

/** The days from `--since` on, or else the month or the year that the key names. */
function periodOf({ year, month }: FoundKey, since: string | undefined): Period {
  if (!Number.isNaN(month)) return monthOfBits(year, month);
  const [first, last] = since ? [readDay(since), LAST_DAY] : [dayFrom(year, 1, 1), dayFrom(year, 12, 31)];
  return {
    name: since ? `those since ${since}` : `${year}`,
    dateOf: (day) =>
      first !== null && last !== null && day >= 1 && first + day - 1 <= last ? plus(first, day - 1) : null,
  };
}

/** For keys in which the first day of a period is at `--first-bit`. */
export async function readUserPeriods(scan: KeyScan): Promise<void> {
  const { firstBit = 0, since } = scan.options;
  const periods = new PeriodBits(scan.days);
  for await (const [found, offsets] of bitmapsOf(scan)) {
    const daysFrom = (first: number): number[] => offsets.map((offset) => offset - first + 1);
    const dates = periods.read(found.where, periodOf(found, since), daysFrom(firstBit), daysFrom(1 - firstBit));
    addDays(scan.days, found.where, found.user, dates);
  }
  periods.refuseWrongChoice(`--first-bit ${firstBit}`, `--first-bit ${1 - firstBit}`);
  if (since) scan.understood.since = since;
  scan.understood.firstBit = String(firstBit);
}

/**
 * In the layout `since-2020`, a date's offset is (year - 2020) * 365 + (month - 1) * 30 + day - 1. So an offset stands for no
 * date, for one, or for both a 31st and the next 1st.
 */
export function datesAt(offset: number): EpochDay[] {
  const [year, rest] = [2020 + Math.floor(offset / 365), offset % 365];
  const [month, day] = [Math.floor(rest / 30) + 1, (rest % 30) + 1];
  return [dayFrom(year, month - 1, day + 30), dayFrom(year, month, day)].filter((date) => date !== null);
}

export async function readUsersSince2020(scan: KeyScan): Promise<void> {
  const { days } = scan;
  const { sharedBit } = scan.options;
  const months = new PeriodBits(days);
  let sharedBits = 0;

  function daysAt(offset: number, where: string): EpochDay[] {
    const dates = datesAt(offset).filter((day) => !days.isTooLate(day));
    if (dates.length === 0) days.leftOut.addBad(where, `offset ${offset} is no date up to tomorrow.`);
    if (dates.length < 2) return dates;
    sharedBits++;
    if (sharedBit) return { '31st': dates.slice(0, 1), '1st': dates.slice(1), both: dates }[sharedBit];
    const either = dates.map(formatDay).join(' or ');
    days.leftOut.addBad(where, `offset ${offset} is ${either} (choose with --shared-bit 31st, 1st or both).`);
    return [];
  }

  for await (const [{ where, user, year, month }, offsets] of bitmapsOf(scan)) {
    // A key that names its month leaves no doubt about a 31st.
    const daysOfMonth = offsets.map((offset) => offset - (year - 2020) * 365 - (month - 1) * 30 + 1);
    const dates = Number.isNaN(month)
      ? offsets.flatMap((offset) => daysAt(offset, where))
      : months.read(where, monthOfBits(year, month), daysOfMonth, daysOfMonth);
    addDays(days, where, user, dates);
  }
  if (sharedBits > 0) scan.understood.sharedBits = `${sharedBits} (${sharedBit ?? 'skipped'})`;
}
