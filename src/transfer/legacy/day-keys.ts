// The Redis layouts with a key for each day.
import { fromRedisBits } from '../../redis/bits.js';
import { readBytes, scanSet } from '../../redis/foreign.js';
import { dayFrom, type EpochDay } from '../../time/days.js';
import { isCounter, otherKindOf } from './not-bitmaps.js';
import { addDays, type FoundKey, type KeyScan, keysOf } from './redis-keys.js';
import { textOf, userOf } from './serialized.js';

const PAGE_BYTES = 64 * 1024;
/** A shorter value is never taken for text, since the bitmap of a day with at most 32 users can look like any. */
const SHORTEST_TEXT = 5;
/** Fastjson can write a `Long` as 42L. Its other ids are numbers, and strings in quotes. */
const FASTJSON_LONG = /^-?\d+L$/;
const FASTJSON_ID = /^(-?\d+L?|".*")$/s;

async function readEachKey(scan: KeyScan, readKey: (found: FoundKey, day: EpochDay) => Promise<void>): Promise<void> {
  const { days } = scan;
  for await (const page of keysOf(scan)) {
    for (const found of page) {
      const day = dayFrom(found.year, found.month, found.day);
      if (day === null) days.leftOut.addBad(found.where, 'its name holds no real date.');
      else if (days.isTooLate(day)) days.refuseLate(found.where, day);
      else await readKey(found, day);
    }
  }
}

export function readDayBitmaps(scan: KeyScan): Promise<void> {
  const { redis, days } = scan;
  const kindOf = async (key: Buffer, bytes: Buffer): Promise<string | null> =>
    (await isCounter(redis, key, bytes)) ? 'a number' : otherKindOf(redis, key, bytes, SHORTEST_TEXT);
  return readEachKey(scan, async ({ key, where }, day) => {
    for (let start = 0; ; start += PAGE_BYTES) {
      const bytes = await readBytes(redis, key, start, PAGE_BYTES);
      if (!bytes) return days.leftOut.addBad(where, 'it is not a bitmap. For sets of ids, give --layout day-set.');
      const kind = start === 0 && (await kindOf(key, bytes));
      if (kind) return days.leftOut.addBad(where, `it is not a bitmap, but ${kind}.`);
      for (const offset of fromRedisBits(bytes)) days.add(String(8 * start + offset), day, 'checked', where);
      await days.afterPage();
      if (bytes.length < PAGE_BYTES) return;
    }
  });
}

/** All sets are looked at, since 42L can be an id of its own beside 17A, and be alone on some day. */
async function isAllFastjson(scan: KeyScan): Promise<boolean> {
  for await (const page of keysOf(scan))
    for (const { key } of page)
      for await (const members of scanSet(scan.redis, key))
        if (members?.some((member) => !FASTJSON_ID.test(member.toString()))) return false;
  scan.understood.members = 'as Fastjson writes them, so 42L is 42';
  return true;
}

export function readDaySets(scan: KeyScan): Promise<void> {
  const { redis, days } = scan;
  let isFastjson: boolean | undefined;
  return readEachKey(scan, async ({ key, where }, day) => {
    for await (const members of scanSet(redis, key)) {
      if (!members) return days.leftOut.addBad(where, 'it is not a set.');
      for (const text of members.map(textOf)) {
        const mayBeLong = FASTJSON_LONG.test(text);
        if (mayBeLong) isFastjson ??= await isAllFastjson(scan);
        addDays(days, where, mayBeLong && isFastjson ? text.slice(0, -1) : userOf(text), [day]);
      }
      await days.afterPage();
    }
  });
}
