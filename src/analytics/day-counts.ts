// Counts the days on which each user was active, for all users of a shard at once. The counts are binary numbers that are
// stored across bitmaps, the slices: slice n holds the users whose count has bit n set.

import { Bitmap } from '../store/bitmap.js';
import type { DayRange } from '../time/days.js';
import type { ShardView } from './shard-view.js';
import type { Sets } from './versions.js';

export async function sumDays(view: ShardView, sets: Sets, range: DayRange): Promise<Bitmap[]> {
  const slices: Bitmap[] = [];
  await view.eachDay(sets, range, async (days) => {
    for (const day of days.values()) {
      let carry = day;
      for (let bit = 0; !carry.isEmpty; bit++) {
        const slice = slices[bit] ?? view.keep(new Bitmap());
        slices[bit] = slice;
        const next = Bitmap.and(slice, carry);
        slice.xorInPlace(carry);
        if (carry !== day) carry.clear();
        carry = next;
      }
      await view.pause();
    }
  });
  return slices;
}

/** The users whose count is `days` or more. */
export function withAtLeast(view: ShardView, slices: readonly Bitmap[], days: number): Bitmap {
  if (days >= 2 ** slices.length) return view.keep(new Bitmap());
  // Compares from the lowest bit up. After each step, `users` has those whose bits so far are at least those of `days`.
  const lowest = 31 - Math.clz32(days & -days);
  const users = view.keep((slices[lowest] as Bitmap).clone());
  for (const [bit, slice] of slices.entries()) {
    if (bit > lowest && days & (1 << bit)) users.andInPlace(slice);
    else if (bit > lowest) users.orInPlace(slice);
  }
  return users;
}

/**
 * Adds to `histogram[n]` the number of `users` whose count is n. It splits them by the highest slice and goes on with each
 * half. `high` is the value of the bits that have been split off, which all of `users` share.
 */
export async function addFrequencies(
  view: ShardView,
  slices: readonly Bitmap[],
  users: Bitmap,
  histogram: number[],
  high = 0,
): Promise<void> {
  const top = slices.at(-1);
  if (users.isEmpty) return;
  if (!top) {
    histogram[high] = (histogram[high] ?? 0) + users.size;
    return;
  }
  await view.pause();
  await view.scoped(async () => {
    const rest = slices.slice(0, -1);
    await addFrequencies(view, rest, view.keep(Bitmap.and(users, top)), histogram, 2 * high + 1);
    await addFrequencies(view, rest, view.keep(Bitmap.andNot(users, top)), histogram, 2 * high);
  });
}
