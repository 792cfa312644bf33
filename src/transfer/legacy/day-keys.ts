// The Redis layouts with a key for each day.
import { fromRedisBits } from '../../redis/bits.js';
import { readBytes, scanMembers } from '../../redis/foreign.js';
import { dayFrom, type EpochDay } from '../../time/days.js';
import { type Reading, tooLate } from '../run-import.js';
import { textOf } from './java-values.js';
import { isCounter, otherKindOf } from './not-bitmaps.js';
import { addDays } from './period-bits.js';
import type { FoundKey, KeyReader, OpenKeyReader } from './redis-keys.js';

const PAGE_BYTES = 64 * 1024;
/** A day's bitmap this short has at most 32 users. */
const SHORTEST_TEXT = 5;

function byDay({ days, bad }: Reading, readKey: (found: FoundKey, day: EpochDay) => Promise<void>): KeyReader {
  return {
    async read(page) {
      for (const found of page) {
        const day = dayFrom(found.year, found.month, found.day);
        if (day === null) bad.add(found.where, 'its name holds no real date.');
        else if (days.isTooLate(day)) bad.add(found.where, tooLate(days, day));
        else await readKey(found, day);
      }
    },
  };
}

export const dayBitmaps: OpenKeyReader = (redis, reading) =>
  byDay(reading, async ({ key, where }, day) => {
    const { days, bad, progressed } = reading;
    for (let start = 0; ; start += PAGE_BYTES) {
      const bytes = await readBytes(redis, key, start, PAGE_BYTES);
      if (!bytes) return bad.add(where, 'it is not a bitmap. For sets of ids, give --layout day-set.');
      if (start === 0) {
        const kind = (await isCounter(redis, key, bytes))
          ? 'a number'
          : await otherKindOf(redis, key, bytes, SHORTEST_TEXT);
        if (kind) return bad.add(where, `it is not a bitmap, but ${kind}.`);
      }
      for (const offset of fromRedisBits(bytes)) {
        const spilling = days.add(String(8 * start + offset), day);
        if (spilling) await spilling;
      }
      progressed();
      if (bytes.length < PAGE_BYTES) return;
    }
  });

export const daySets: OpenKeyReader = (redis, reading) =>
  byDay(reading, async ({ key, where }, day) => {
    for await (const members of scanMembers(redis, key)) {
      if (!members) return reading.bad.add(where, 'it is not a set.');
      for (const member of members) {
        // Spring's JSON serializers put a string in quotes.
        const user = textOf(member)?.replace(/^"([^"\\]*)"$/, '$1');
        if (user === undefined) reading.bad.add(where, 'a member is neither UTF-8 text, nor a Java string or number.');
        else await addDays(reading, where, user, [day]);
      }
      reading.progressed();
    }
  });
