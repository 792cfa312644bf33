// Active users, lifecycle and frequency.
import { Bitmap } from '../store/bitmap.js';
import { type EpochDay, plus } from '../time/days.js';
import type { ActiveRow, FrequencyRow, LifecycleRow } from './api.js';
import { addFrequencies, sumDays } from './day-counts.js';
import { eachBlock, isComplete, narrowed, type Report, unionsOf } from './report.js';
import type { ShardView } from './shard-view.js';
import type { Sets } from './versions.js';

const PERIODS_AT_ONCE = 32;

/** The users of the `days` days that end on each day from `first` to `last`, which are at most `days` apart. */
async function* rollingUnions(
  view: ShardView,
  sets: Sets,
  days: number,
  first: EpochDay,
  last: EpochDay,
): AsyncGenerator<Bitmap> {
  // Every window holds the days from `shared` to `first`. Each adds some days before those, and some after.
  const shared = plus(last, 1 - days);
  const reaches = [await view.union(sets, { from: shared, to: first })];
  for (const day of (await view.days(sets, { from: plus(first, 1 - days), to: plus(shared, -1) })).reverse()) {
    reaches.unshift(view.keep(Bitmap.or(day, reaches[0] as Bitmap)));
    await view.pause();
  }
  yield reaches[0] as Bitmap;

  const since = view.keep(new Bitmap());
  for (const [index, day] of (await view.days(sets, { from: plus(first, 1), to: last })).entries()) {
    const window = Bitmap.or(reaches[index + 1] as Bitmap, since.orInPlace(day));
    yield window;
    window.clear();
  }
}

export async function activeReport(report: Report, rolling = 1): Promise<ActiveRow[]> {
  const { periods, active } = report;
  const rows = report.indexes.map((index) => ({
    period: periods.nameOf(index),
    users: 0,
    complete: isComplete(report, index),
  }));
  await eachBlock(
    report,
    rolling > 1 ? Math.min(rolling, 2 * PERIODS_AT_ONCE) : PERIODS_AT_ONCE,
    async (view, { first, last, offset, within }) => {
      const unions =
        rolling > 1
          ? rollingUnions(view, active, rolling, periods.rangeOf(first).from, periods.rangeOf(last).to)
          : await unionsOf(view, active, periods, first, last);
      let position = offset;
      for await (const users of unions) {
        (rows[position++] as ActiveRow).users += within ? users.andCardinality(within) : users.size;
        await view.pause();
      }
    },
  );
  return rows;
}

export async function lifecycleReport(report: Report): Promise<LifecycleRow[]> {
  const { periods } = report;
  const rows = report.indexes.map((index) => ({
    period: periods.nameOf(index),
    new: 0,
    returning: 0,
    resurrected: 0,
    dormant: 0,
    complete: isComplete(report, index),
  }));
  await eachBlock(report, PERIODS_AT_ONCE, async (view, { first, last, offset, within }) => {
    const actives = (await unionsOf(view, report.active, periods, first - 1, last)).map((users) =>
      narrowed(view, users, within),
    );
    const newcomers = await unionsOf(view, report.first, periods, first, last);
    for (const [index, firstSeen] of newcomers.entries()) {
      const row = rows[offset + index] as LifecycleRow;
      const before = actives[index] as Bitmap;
      const users = actives[index + 1] as Bitmap;
      const fresh = users.andCardinality(firstSeen);
      const returning = users.andCardinality(before);
      row.new += fresh;
      row.returning += returning;
      row.resurrected += users.size - fresh - returning;
      row.dormant += before.size - returning;
      await view.pause();
    }
  });
  return rows;
}

export async function frequencyReport({ scan, active, range, within }: Report): Promise<FrequencyRow[]> {
  const histogram: number[] = [];
  await scan.eachShard(async (view) => {
    const slices = await sumDays(view, active, range);
    await addFrequencies(
      view,
      slices,
      narrowed(view, view.keep(Bitmap.orMany(slices)), await within?.(view)),
      histogram,
    );
  });
  // flatMap passes over the counts that nobody has.
  return histogram.flatMap((users, days) => ({ days, users }));
}
