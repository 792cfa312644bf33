// What every report shares: its checked query, its periods, and its narrowing to a segment.

import { z } from 'zod';
import { dayField, nameField, oneOf, weekStartField } from '../input/fields.js';
import { Bitmap } from '../store/bitmap.js';
import type { DayRange, EpochDay } from '../time/days.js';
import { type Periods, periodsBy } from '../time/periods.js';
import type { Scan } from './scan.js';
import type { Selection } from './segments.js';
import type { ShardView } from './shard-view.js';
import type { Sets } from './versions.js';

export const rangeQuery = { source: nameField, from: dayField, to: dayField, within: z.unknown().optional() };
export const reportQuery = {
  ...rangeQuery,
  by: oneOf(['day', 'week', 'month']).optional(),
  weekStart: weekStartField.optional(),
};

export interface Report {
  scan: Scan;
  active: Sets;
  first: Sets;
  range: DayRange;
  /** In the source's zone. */
  today: EpochDay;
  periods: Periods;
  /** The indexes of the periods to report, in order. */
  indexes: number[];
  within: Selection | null;
}

export function isComplete({ periods, today }: Report, index: number): boolean {
  return periods.rangeOf(index).to < today;
}

/** The users of each period from `first` to `last`. */
export async function unionsOf(
  view: ShardView,
  sets: Sets,
  periods: Periods,
  first: number,
  last: number,
): Promise<Bitmap[]> {
  if (periods === periodsBy.day)
    return view.days(sets, { from: periods.rangeOf(first).from, to: periods.rangeOf(last).to });
  const unions: Bitmap[] = [];
  for (let index = first; index <= last; index++) unions.push(await view.union(sets, periods.rangeOf(index)));
  return unions;
}

export function narrowed(view: ShardView, users: Bitmap, within: Bitmap | undefined): Bitmap {
  return within ? view.keep(Bitmap.and(users, within)) : users;
}

/**
 * Runs over each shard and each block of the report's periods, which bounds the bitmaps in memory whatever the range.
 * `offset` is the position of the block's first period in the report.
 */
export async function eachBlock(
  report: Report,
  size: number,
  work: (
    view: ShardView,
    block: { first: number; last: number; offset: number; within: Bitmap | undefined },
  ) => Promise<void>,
): Promise<void> {
  const start = report.indexes[0] ?? 0;
  const count = report.indexes.length;
  await report.scan.eachShard(async (view) => {
    const within = await report.within?.(view);
    for (let offset = 0; offset < count && !within?.isEmpty; offset += size) {
      const last = start + Math.min(count, offset + size) - 1;
      await view.scoped(() => work(view, { first: start + offset, last, offset, within }));
    }
  });
}
