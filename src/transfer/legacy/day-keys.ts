// The Redis layouts with a key for each day.
import { fromRedisBits } from '../../redis/bits.js';
import { readBytes, scanSet } from '../../redis/foreign.js';
import { dayFrom, type EpochDay } from '../../time/days.js';
import { isCounter, otherKindOf } from './not-bitmaps.js';
import { addDays } from './period-bits.js';
import { type FoundKey, type KeyScan, keysOf } from './redis-keys.js';
import { userOf } from './serialized.js';

const PAGE_BYTES = 64 * 1024;
/** A shorter value is never taken for text, since the bitmap of a day with at most 32 users can look like any. */
const SHORTEST_TEXT = 5;

type DayKeyReader = (scan: KeyScan, found: FoundKey, day: EpochDay) => Promise<void>;

async function readEachKey(scan: KeyScan, readKey: DayKeyReader): Promise<void> {
  const { days } = scan;
  for await (const page of keysOf(scan)) {
    for (const found of page) {
      const day = dayFrom(found.year, found.month, found.day);
      if (day === null) days.bad.add(found.where, 'its name holds no real date.');
      else if (days.isTooLate(day)) days.refuseLate(found.where, day);
      else await readKey(scan, found, day);
    }
  }
}

const readBitmap: DayKeyReader = async ({ redis, days }, { key, where }, day) => {
  for (let start = 0; ; start += PAGE_BYTES) {
    const bytes = await readBytes(redis, key, start, PAGE_BYTES);
    if (!bytes) return days.bad.add(where, 'it is not a bitmap. For sets of ids, give --layout day-set.');
    if (start === 0) {
      const kind = (await isCounter(redis, key, bytes))
        ? 'a number'
        : await otherKindOf(redis, key, bytes, SHORTEST_TEXT);
      if (kind) return days.bad.add(where, `it is not a bitmap, but ${kind}.`);
    }
    for (const offset of fromRedisBits(bytes)) days.add(String(8 * start + offset), day);
    await days.afterPage();
    if (bytes.length < PAGE_BYTES) return;
  }
};

const readSet: DayKeyReader = async ({ redis, days }, { key, where }, day) => {
  for await (const members of scanSet(redis, key)) {
    if (!members) return days.bad.add(where, 'it is not a set.');
    for (const member of members) {
      const user = userOf(member);
      if (user === null) days.bad.add(where, 'a member is neither UTF-8 text, nor a Java string or number.');
      else addDays(days, where, user, [day]);
    }
    await days.afterPage();
  }
};

export const readDayBitmaps = (scan: KeyScan): Promise<void> => readEachKey(scan, readBitmap);
export const readDaySets = (scan: KeyScan): Promise<void> => readEachKey(scan, readSet);
