// What a program issued, and what became of it, for each period and asset.

import { z } from 'zod';
import { type Move, type Posting, signedAmount } from '../formats/postings.js';
import { nameField } from '../input/fields.js';
import { periodFields, rangeFields, reportPeriods } from '../input/report-range.js';
import { flag, object, text, whole } from '../input/shapes.js';
import { addAmounts, groupBy, sum } from '../plumbing/collections.js';
import { invalid } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { bookedDayAt, type Source } from '../rules/program/source.js';
import { isShared } from '../rules/wallets/shared.js';
import { readPostings, sumPostingsBefore } from '../sql/books.js';
import { programsOfWallet } from '../store/catalog.js';
import type { Store } from '../store/store.js';
import { type EpochDay, later, plus } from '../time/days.js';
import { type BookParts, requireSwept } from './up-to-date.js';
import { isInBooksOf } from './wallet-books.js';

export const rewardsQuery = object({ program: nameField, ...rangeFields, ...periodFields });
/** The range is widened to whole periods, and those that have not begun are left out. */
export interface RewardsQuery extends z.input<typeof rewardsQuery> {}

export const rewardsRowShape = object({
  period: text,
  asset: text,
  opening: whole.nullable().describe("What users held at the period's start. Null where `outstanding` is."),
  /** Every credit: rules, boosts, tasks, prizes, grants, goods bought and opening balances. */
  issued: whole,
  /** Costs that reversals gave back. */
  refunded: whole,
  /** Costs, and freezes that were used. */
  spent: whole,
  expired: whole,
  /** What revokes, reversals and merges took, and what repaid debts. */
  takenBack: whole,
  /** The balances of users who were erased, and what merges dropped. */
  erased: whole,
  /** All that users hold at the period's end. */
  outstanding: whole.nullable().describe("Null for an asset that is in another program's wallet."),
  byRule: z.record(text, whole).describe('The part of `issued` that each rule, boost or task paid.'),
  byItem: z.record(text, whole).describe('The part of `spent` that bought each item, before any refund.'),
  complete: flag.describe("Whether the period has ended, by the clock of the wallet's owner."),
});
/** What happened to one asset in one period. Every figure is positive. */
export interface RewardsRow extends z.infer<typeof rewardsRowShape> {}

type Figures = Omit<RewardsRow, 'period' | 'asset' | 'complete'>;

function sumsById(postings: readonly Posting[], move: Move): Record<string, number> {
  const named = postings.filter(({ movement, rule }) => movement === move && rule !== '');
  const sums = addAmounts(
    new Map<string, number>(),
    named.map(({ rule, amount }) => [rule, amount]),
  );
  return Object.fromEntries([...sums].sort(([a], [b]) => (a < b ? -1 : 1)));
}

function figuresOf(postings: readonly Posting[], outstanding: number | null): Figures {
  const total = (move: Move): number => sum(postings.map(({ movement, amount }) => (movement === move ? amount : 0)));
  return {
    opening: outstanding === null ? null : outstanding - sum(postings.map(signedAmount)),
    issued: total('issued'),
    refunded: total('refunded'),
    spent: total('spent'),
    expired: total('expired') - total('restored'),
    takenBack: total('takenBack'),
    erased: total('erased'),
    outstanding,
    byRule: sumsById(postings, 'issued'),
    byItem: sumsById(postings, 'spent'),
  };
}

/** The latest day that has begun. A clock that was moved back has booked writes on days that lie up to two ahead. */
async function lastBegunDay({ reads, nowMs }: Store, source: Source, sources: number[]): Promise<EpochDay> {
  const today = bookedDayAt(source, nowMs());
  const ahead = await readPostings(reads, sources, { from: plus(today, 1), to: plus(today, 2) });
  return ahead.map(({ day }) => day).reduce(later, today);
}

export async function rewardsReport(parts: BookParts, query: RewardsQuery): Promise<RewardsRow[]> {
  const { store, dueExpiries } = parts;
  const catalog = await store.catalogs.latest();
  const source = await store.catalogs.source(query.program, 'program');
  // The owner of a wallet reports the shared assets of every program that uses the wallet.
  const isOwner = source.wallet === source.id;
  const sources = isOwner ? programsOfWallet(catalog, source.id).map(({ id }) => id) : [source.id];
  const belongs = (posting: Posting): boolean => isInBooksOf(source, posting);
  const holds = (asset: string): boolean => isOwner || !isShared(asset);

  const today = bookedDayAt(source, store.nowMs());
  const asked = reportPeriods(query, today);
  const { periods } = asked;
  // Format 1 had no books. It had no shared wallets either, so one source is enough.
  await requireSwept(parts, 'fill_books', [source.id]);
  if (isOwner) await dueExpiries.writeThrough(source, periods.rangeOf(periods.indexOf(asked.range.to)).to);
  // Another process may just have written those expiries, so this folds even if it found none.
  await store.sync.flush();
  const { indexes } = reportPeriods(query, await lastBegunDay(store, source, sources));
  const [first, last] = [indexes[0], indexes.at(-1)];
  if (first === undefined || last === undefined) return [];
  const range = { from: periods.rangeOf(first).from, to: periods.rangeOf(last).to };
  const [before, within] = await store.reads.snapshot((tx) =>
    Promise.all([sumPostingsBefore(tx, sources, range.from), readPostings(tx, sources, range)]),
  );

  const outstanding = new Map<string, number>();
  const addToOutstanding = (postings: readonly Posting[]): unknown =>
    addAmounts(
      outstanding,
      postings.filter(({ asset }) => holds(asset)).map((posting) => [posting.asset, signedAmount(posting)]),
    );
  addToOutstanding(before.filter(belongs));
  const byPeriod = groupBy(within.filter(belongs), ({ day }) => periods.indexOf(day));
  const rows: RewardsRow[] = [];
  for (const index of indexes) {
    const [period, complete] = [periods.nameOf(index), periods.rangeOf(index).to < today];
    const moved = byPeriod.get(index) ?? [];
    addToOutstanding(moved);
    const byAsset = groupBy(moved, ({ asset }) => asset);
    for (const asset of [...new Set([...byAsset.keys(), ...outstanding.keys()])].sort()) {
      const held = holds(asset) ? (outstanding.get(asset) ?? 0) : null;
      rows.push({ period, asset, ...figuresOf(byAsset.get(asset) ?? [], held), complete });
    }
    if (rows.length > limits.rewardsReportRows)
      throw invalid(`The report has more than ${limits.rewardsReportRows} rows. Narrow from and to, or ask by month.`, {
        code: 'report_too_large',
        max: limits.rewardsReportRows,
      });
  }
  return rows;
}
