// What a program issued, and what became of it, for each period and asset.

import { z } from 'zod';
import { type Posting, signedAmount } from '../formats/postings.js';
import { nameField } from '../input/fields.js';
import { periodFields, rangeFields, reportPeriods } from '../input/report-range.js';
import { object, text, whole } from '../input/shapes.js';
import { addAmounts, groupBy } from '../plumbing/collections.js';
import { DaybitError, invalid } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { todayIn } from '../rules/program/source.js';
import { isShared } from '../rules/wallets/shared.js';
import { readPostings, sumPostingsBefore } from '../sql/books.js';
import { isRunningFor, readSweeps } from '../sql/sweeps.js';
import { programsOfWallet } from '../store/catalog.js';
import type { Store } from '../store/store.js';
import type { Sweeps } from '../store/sweeps.js';

export const rewardsQuery = object({ program: nameField, ...rangeFields, ...periodFields });
/** The range is widened to whole periods, and those that have not begun are left out. */
export interface RewardsQuery extends z.input<typeof rewardsQuery> {}

export const rewardsRowShape = object({
  period: text,
  asset: text,
  /** Every credit: rules, boosts, prizes, grants, goods bought and opening balances. */
  issued: whole,
  /** Costs that reversals gave back. */
  refunded: whole,
  /** Costs, and freezes that were used. */
  spent: whole,
  expired: whole,
  takenBack: whole,
  /** The balances of users who were erased, and what merges dropped. */
  erased: whole,
  /** All that users hold at the period's end. */
  outstanding: whole.nullable().describe("Null for an asset that is in another program's wallet."),
  byRule: z.record(text, whole).describe('The part of `issued` that each rule or boost paid.'),
});
/** What happened to one asset in one period. Every figure is positive. */
export interface RewardsRow extends z.infer<typeof rewardsRowShape> {}

/**
 * Format 1 had no books, so after its upgrade a sweep fills them in from the ledger. Until that has ended the report is
 * refused, since figures that lack some users would look complete. Format 1 had no shared wallets, so one source is enough.
 */
async function requireFilledBooks({ reads, sync }: Store, sweeps: Sweeps, source: number): Promise<void> {
  const isFilling = async (): Promise<boolean> => isRunningFor(await readSweeps(reads), 'fill_books', source);
  if (!(await isFilling())) return;
  await sweeps.begin('fill_books');
  if (await isFilling())
    throw new DaybitError(
      'unavailable',
      'The books are still being filled in from the ledger, after an upgrade. Ask again later.',
    );
  await sync.tryFlush();
}

function rowOf(period: string, asset: string, postings: readonly Posting[], outstanding: number | null): RewardsRow {
  const row = { period, asset, issued: 0, refunded: 0, spent: 0, expired: 0, takenBack: 0, erased: 0, outstanding };
  const byRule = new Map<string, number>();
  for (const { movement, rule, amount } of postings) {
    if (movement === 'restored') row.expired -= amount;
    else row[movement] += amount;
    if (rule && movement === 'issued') addAmounts(byRule, [[rule, amount]]);
  }
  return { ...row, byRule: Object.fromEntries([...byRule].sort(([a], [b]) => (a < b ? -1 : 1))) };
}

export async function rewardsReport(store: Store, sweeps: Sweeps, query: RewardsQuery): Promise<RewardsRow[]> {
  const catalog = await store.catalogs.latest();
  const source = await store.catalogs.source(query.program, 'program');
  const { periods, indexes } = reportPeriods(query, todayIn(source, store.nowMs()));
  const [first, last] = [indexes[0], indexes.at(-1)];
  if (first === undefined || last === undefined) return [];

  // The owner of a wallet reports the shared assets of every program that uses the wallet.
  const isOwner = source.wallet === source.id;
  const sources = isOwner ? programsOfWallet(catalog, source.id).map(({ id }) => id) : [source.id];
  const belongs = (posting: Posting): boolean => posting.source === source.id || isShared(posting.asset);
  const holds = (asset: string): boolean => isOwner || !isShared(asset);
  await requireFilledBooks(store, sweeps, source.id);
  await store.sync.catchUp();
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
    const moved = byPeriod.get(index) ?? [];
    addToOutstanding(moved);
    const byAsset = groupBy(moved, ({ asset }) => asset);
    for (const asset of [...new Set([...byAsset.keys(), ...outstanding.keys()])].sort()) {
      const held = holds(asset) ? (outstanding.get(asset) ?? 0) : null;
      rows.push(rowOf(periods.nameOf(index), asset, byAsset.get(asset) ?? [], held));
    }
    if (rows.length > limits.rewardsReportRows)
      throw invalid(`The report has more than ${limits.rewardsReportRows} rows. Narrow from and to, or ask by month.`, {
        code: 'report_too_large',
        max: limits.rewardsReportRows,
      });
  }
  return rows;
}
