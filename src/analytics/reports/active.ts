// How many users were active in each period.

import type { z } from 'zod';
import { wholeNumber } from '../../input/fields.js';
import { object, text, whole } from '../../input/shapes.js';
import { invalidField } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { Bitmap } from '../../store/bitmap.js';
import { type EpochDay, plus } from '../../time/days.js';
import type { ReportParts } from '../scan.js';
import type { ShardView } from '../shard-view.js';
import type { Sets } from '../versions.js';
import { complete, eachBlock, emptyRows, periodQuery, startReport, unionsOf } from './report.js';

const PERIODS_AT_ONCE = 32;

export const activeQuery = periodQuery.extend({
  /** By day only: counts this many days that end on each day. */
  rolling: wholeNumber(1, limits.rollingDays).optional().describe('Counts this many days up to each day.'),
});
export interface ActiveQuery extends z.input<typeof activeQuery> {}

export const activeRowShape = object({ period: text, users: whole, complete });
export interface ActiveRow extends z.infer<typeof activeRowShape> {}

/**
 * For each day from `first` to `last`, the users of the window of `days` days that ends on it. There must be at most `days`
 * windows, so that all have `first`. Each is then its days up to `first` plus its days after, and both grow a day at a time.
 */
async function* rollingUnions(
  view: ShardView,
  sets: Sets,
  days: number,
  first: EpochDay,
  last: EpochDay,
): AsyncGenerator<Bitmap> {
  const lastStart = plus(last, 1 - days);
  const upToFirst = [await view.union(sets, { from: lastStart, to: first })];
  for (const day of (await view.days(sets, { from: plus(first, 1 - days), to: plus(lastStart, -1) })).reverse()) {
    upToFirst.unshift(view.keep(Bitmap.or(day, upToFirst[0] as Bitmap)));
    await view.pause();
  }
  yield upToFirst[0] as Bitmap;

  const afterFirst = view.keep(new Bitmap());
  for (const [index, day] of (await view.days(sets, { from: plus(first, 1), to: last })).entries()) {
    const window = Bitmap.or(upToFirst[index + 1] as Bitmap, afterFirst.orInPlace(day));
    yield window;
    window.clear();
  }
}

export async function activeReport(parts: ReportParts, query: z.output<typeof activeQuery>): Promise<ActiveRow[]> {
  const { rolling = 1, by = 'day' } = query;
  if (query.rolling && by !== 'day') throw invalidField('rolling', 'counts days, so it needs by: "day".');
  const report = await startReport(parts, query);
  const { periods, active } = report;
  const rows = emptyRows(report, { users: 0 });
  const blockSize = rolling > 1 ? Math.min(rolling, 2 * PERIODS_AT_ONCE) : PERIODS_AT_ONCE;
  await eachBlock(report, blockSize, async (view, { first, last, offset, within }) => {
    const unions =
      rolling > 1
        ? rollingUnions(view, active, rolling, periods.rangeOf(first).from, periods.rangeOf(last).to)
        : await unionsOf(view, active, periods, first, last);
    let position = offset;
    for await (const users of unions) {
      (rows[position++] as ActiveRow).users += within ? users.andCardinality(within) : users.size;
      await view.pause();
    }
  });
  return rows;
}
