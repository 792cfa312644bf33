// What the reports share: the fields of their queries, their periods, and their narrowing to a segment.

import type { z } from 'zod';
import { nameField } from '../../input/fields.js';
import { periodFields, type ReportPeriods, rangeFields, reportPeriods } from '../../input/report-range.js';
import { flag, object } from '../../input/shapes.js';
import { todayIn } from '../../rules/program/source.js';
import { Bitmap } from '../../store/bitmap.js';
import type { EpochDay } from '../../time/days.js';
import { type Periods, periodsBy } from '../../time/periods.js';
import { type ReportParts, Scan } from '../scan.js';
import { segmentField } from '../segment.js';
import { type CheckedSegment, type Selection, select } from '../selections.js';
import type { ShardView } from '../shard-view.js';
import type { Sets } from '../versions.js';

export const rangeQuery = object({
  /** A program or an event. */
  source: nameField,
  ...rangeFields,
  /** Counts only these users. */
  within: segmentField.optional(),
});

export const periodQuery = rangeQuery.extend(periodFields);
/** The range is widened to whole periods, and those that have not begun are left out. */
export interface ReportQuery extends z.input<typeof periodQuery> {}

export const complete = flag.describe("True once the period's last day is over.");

/** What a report is about. Working it out reads no users, so a report that is too large can be refused at once. */
interface Plan extends ReportPeriods {
  /** For each day, the users who were active in the source. */
  active: Sets;
  /** For each day, the users who were active in it for the first time. */
  first: Sets;
  /** In the source's zone. */
  today: EpochDay;
}

interface Reading {
  scan: Scan;
  within: Selection | undefined;
}

export interface Report extends Plan, Reading {}

/** Some consecutive periods of a report, by their indexes. */
interface Block {
  first: number;
  last: number;
  /** The position of the first among the report's rows. */
  offset: number;
  /** The shard's users who are in the report's segment, if it has one. */
  within: Bitmap | undefined;
}

export async function planReport(parts: ReportParts, query: z.output<typeof periodQuery>): Promise<Plan> {
  const source = await parts.store.catalogs.source(query.source);
  const today = todayIn(source, parts.store.nowMs());
  return {
    ...reportPeriods(query, today),
    active: { source: source.id, kind: 'active' },
    first: { source: source.id, kind: 'first' },
    today,
  };
}

export async function startScan(parts: ReportParts, { within }: { within?: CheckedSegment }): Promise<Reading> {
  return { within: within && (await select(parts, within)), scan: await Scan.start(parts) };
}

export async function startReport(parts: ReportParts, query: z.output<typeof periodQuery>): Promise<Report> {
  return { ...(await planReport(parts, query)), ...(await startScan(parts, query)) };
}

/** A row for each period, with its figures at their starting values. */
export function emptyRows<Figures extends object>(
  { indexes, periods, today }: Report,
  figures: Figures,
): ({ period: string; complete: boolean } & Figures)[] {
  return indexes.map((index) => ({
    period: periods.nameOf(index),
    ...figures,
    complete: periods.rangeOf(index).to < today,
  }));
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

/** Works through each shard, `size` periods at a time, so that the bitmaps in memory do not grow with the range. */
export async function eachBlock(
  report: Report,
  size: number,
  work: (view: ShardView, block: Block) => Promise<void>,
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
