// How far runs of consecutive active days get.

import type { z } from 'zod';
import { wholeNumber } from '../../input/fields.js';
import { reportPeriods } from '../../input/report-range.js';
import { object, whole } from '../../input/shapes.js';
import { invalid } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { todayIn } from '../../rules/program/source.js';
import type { Bitmap } from '../../store/bitmap.js';
import { type DayRange, type EpochDay, earlier, plus } from '../../time/days.js';
import { complementOf, sizeOfComplement } from '../complement.js';
import type { ReportParts } from '../scan.js';
import { DAYS_AHEAD } from '../selections.js';
import { NOBODY, type ShardView } from '../shard-view.js';
import { ROWS_AT_ONCE } from '../shared-reads.js';
import { eachWorkingDay, nextWorkingDay, previousWorkingDay } from '../working-days.js';
import { USUAL_LENGTH } from './defaults.js';
import { rangeQuery, startScan } from './report.js';

export const dropOffQuery = rangeQuery.extend({
  /** Default 7. */
  length: wholeNumber(2, limits.daysInARow).optional().describe('For how many days each run is followed. Default: 7.'),
});
export interface DropOffQuery extends z.input<typeof dropOffQuery> {}

export const dropOffRowShape = object({
  day: whole,
  /** The runs that got this far. */
  reached: whole,
  /** Those of them that have got no further, but whose next day has not ended. */
  open: whole,
});
export interface DropOffRow extends z.infer<typeof dropOffRowShape> {}

/** The runs that began on one day and are still going. */
interface Cohort {
  /** The slots that have no such run. */
  others: Bitmap;
  runs: number;
  /** The row of the day that they have reached. */
  row: DropOffRow;
}

/** Follows the runs of one shard from day to day, and adds them to the rows. */
class Runs {
  readonly #view: ShardView;
  readonly #rows: readonly DropOffRow[];
  readonly #starts: DayRange;
  readonly #today: EpochDay;
  /** The slots that the report leaves out. */
  readonly #leftOut: Bitmap;
  #dayBefore = NOBODY;
  #cohorts: Cohort[] = [];

  constructor(view: ShardView, rows: readonly DropOffRow[], starts: DayRange, today: EpochDay, within?: Bitmap) {
    this.#view = view;
    this.#rows = rows;
    this.#starts = starts;
    this.#today = today;
    this.#leftOut = within ? view.keep(complementOf(within)) : NOBODY;
  }

  get areGoing(): boolean {
    return this.#cohorts.length > 0;
  }

  /** Takes the users of the next working day. */
  async add(users: Bitmap, day: EpochDay): Promise<void> {
    const view = this.#view;
    const absent = view.hold(complementOf(users));
    for (const { others, runs, row } of this.#cohorts.splice(0)) {
      const goingOn = users.isEmpty ? 0 : sizeOfComplement(others.orInPlace(absent));
      if (day >= this.#today) row.open += runs - goingOn;
      this.#reach(row.day + 1, others, goingOn);
      await view.pause();
    }
    if (day >= this.#starts.from && day <= this.#starts.to)
      this.#reach(1, absent, sizeOfComplement(absent.orInPlace(this.#dayBefore).orInPlace(this.#leftOut)));
    else view.release(absent);
    view.release(this.#dayBefore);
    this.#dayBefore = view.hold(users);
  }

  /** Call it once no later day can have users. The next day of every run that is still going then lies ahead. */
  end(): void {
    for (const { runs, row } of this.#cohorts) row.open += runs;
  }

  #reach(day: number, others: Bitmap, runs: number): void {
    const row = this.#rows[day - 1] as DropOffRow;
    row.reached += runs;
    if (runs > 0 && day < this.#rows.length) this.#cohorts.push({ others, runs, row });
    else this.#view.release(others);
  }
}

export async function dropOffReport(parts: ReportParts, query: z.output<typeof dropOffQuery>): Promise<DropOffRow[]> {
  const { length = USUAL_LENGTH } = query;
  const source = await parts.store.catalogs.source(query.source);
  const today = todayIn(source, parts.store.nowMs());
  const { range, indexes: days } = reportPeriods(query, today);
  if (days.length * length > limits.dropOffCells) {
    throw invalid(
      `The days from from to to, times length, are more than ${limits.dropOffCells}. Narrow the range, or ask for a shorter length.`,
      { code: 'report_too_large', max: limits.dropOffCells },
    );
  }
  const latest = plus(today, DAYS_AHEAD);
  const starts = { from: range.from, to: earlier(range.to, latest) };
  let lastNeeded = starts.to;
  for (let day = 1; day < length && lastNeeded < latest; day++)
    lastNeeded = earlier(nextWorkingDay(source, lastNeeded), latest);

  const rows = Array.from({ length }, (_, index) => ({ day: index + 1, reached: 0, open: 0 }));
  const { scan, within } = await startScan(parts, query);
  await scan.eachShard(async (view) => {
    const users = await within?.(view);
    if (users?.isEmpty) return;
    const runs = new Runs(view, rows, starts, today, users);
    const follow = (from: EpochDay, to: EpochDay): Promise<void> =>
      eachWorkingDay(view, source, { from, to }, (active, day) => runs.add(active, day));
    await follow(previousWorkingDay(source, starts.from), starts.to);
    for (let from = plus(starts.to, 1); from <= lastNeeded && runs.areGoing; from = plus(from, ROWS_AT_ONCE))
      await follow(from, earlier(plus(from, ROWS_AT_ONCE - 1), lastNeeded));
    runs.end();
  });
  return rows;
}
