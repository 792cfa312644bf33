import { type Posting, signedAmount } from '../formats/postings.js';
import { dayField, nameField, oneOf, parse, parseRange, strict, weekStartField } from '../input/fields.js';
import { addAmounts, groupBy } from '../plumbing/collections.js';
import { DaybitError, invalid } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { todayOf } from '../rules/member/member.js';
import { isShared } from '../rules/wallets/shared.js';
import { readPostings, sumPostingsBefore } from '../sql/books.js';
import { isRunningFor, readTasks } from '../sql/tasks.js';
import { programsOfWallet } from '../store/catalog.js';
import type { Store } from '../store/store.js';
import type { Tasks } from '../store/tasks.js';
import { earlier } from '../time/days.js';
import { indexesIn, periodsOf } from '../time/periods.js';
import type { RewardsRow } from './api.js';

export const rewardsFields = {
  program: nameField,
  from: dayField,
  to: dayField,
  by: oneOf(['day', 'week', 'month']).optional(),
  weekStart: weekStartField.optional(),
};
const rewardsQuery = strict(rewardsFields);

/** Figures that lack some users would pass for whole ones, so there are none until a migration has filled them in. */
async function demandFilledBooks({ reads, sync }: Store, tasks: Tasks, source: number): Promise<void> {
  // Only a wallet's owner can be from format 1.
  const isFilling = async (): Promise<boolean> => isRunningFor(await readTasks(reads), 'fill_books', source);
  if (!(await isFilling())) return;
  await tasks.begin('fill_books');
  if (await isFilling())
    throw new DaybitError(
      'unavailable',
      'The books are still being filled in from the ledger, after an upgrade. Ask again later.',
    );
  await sync.tryFlush();
}

function rowOf(period: string, asset: string, postings: readonly Posting[], outstanding: number | null): RewardsRow {
  const row = { period, asset, issued: 0, spent: 0, expired: 0, takenBack: 0, erased: 0, outstanding };
  const byRule = new Map<string, number>();
  for (const { movement, rule, amount } of postings) {
    if (movement === 'restored') row.expired -= amount;
    else row[movement] += amount;
    if (rule) addAmounts(byRule, [[rule, amount]]);
  }
  return { ...row, byRule: Object.fromEntries([...byRule].sort(([a], [b]) => (a < b ? -1 : 1))) };
}

export async function rewardsReport(store: Store, tasks: Tasks, query: unknown): Promise<RewardsRow[]> {
  const { program, by, weekStart, ...days } = parse(rewardsQuery, query, 'query');
  const asked = parseRange(days);
  const catalog = await store.catalogs.latest();
  const source = await store.catalogs.source(program, 'program');
  const to = earlier(asked.to, todayOf({ timeZone: null }, source.rules, store.nowMs()).day);
  if (to - asked.from >= limits.reportDays)
    throw invalid(`from and to span more than ${limits.reportDays} days. Ask for the report in parts.`, {
      code: 'range_too_long',
      maxDays: limits.reportDays,
    });
  const periods = periodsOf({ by, weekStart });
  const indexes = indexesIn(periods, { from: asked.from, to });
  if (indexes.length === 0) return [];

  // A wallet is reported whole under its owner.
  const isOwner = source.wallet === source.id;
  const sources = isOwner ? programsOfWallet(catalog, source.id).map(({ id }) => id) : [source.id];
  const belongs = (posting: Posting): boolean => posting.source === source.id || isShared(posting.asset);
  const holds = (asset: string): boolean => isOwner || !isShared(asset);
  await demandFilledBooks(store, tasks, source.id);
  await store.sync.catchUp();
  const range = {
    from: periods.rangeOf(periods.indexOf(asked.from)).from,
    to: periods.rangeOf(periods.indexOf(to)).to,
  };
  const [before, within] = await store.reads.snapshot((tx) =>
    Promise.all([sumPostingsBefore(tx, sources, range.from), readPostings(tx, sources, range)]),
  );

  const outstanding = new Map<string, number>();
  const carry = (postings: readonly Posting[]): unknown =>
    addAmounts(
      outstanding,
      postings.filter(({ asset }) => holds(asset)).map((posting) => [posting.asset, signedAmount(posting)]),
    );
  carry(before.filter(belongs));
  const byPeriod = groupBy(within.filter(belongs), ({ day }) => periods.indexOf(day));
  const rows: RewardsRow[] = [];
  for (const index of indexes) {
    const moved = byPeriod.get(index) ?? [];
    carry(moved);
    const byAsset = groupBy(moved, ({ asset }) => asset);
    for (const asset of [...new Set([...byAsset.keys(), ...outstanding.keys()])].sort())
      rows.push(
        rowOf(
          periods.nameOf(index),
          asset,
          byAsset.get(asset) ?? [],
          holds(asset) ? (outstanding.get(asset) ?? 0) : null,
        ),
      );
    if (rows.length > limits.rewardsReportRows)
      throw invalid(`The report has more than ${limits.rewardsReportRows} rows. Narrow from and to, or ask by month.`, {
        code: 'report_too_large',
        max: limits.rewardsReportRows,
      });
  }
  return rows;
}
