// Stock, entries, rewards and estimates, as tables and as rows of CSV.

import type { EntryPage, Estimate, PrizeStock, RewardsRow } from '../../index.js';
import { describeChanges } from '../check-ins/write-results.js';
import { type Cell, counted, figure, instant, listing, table } from '../output.js';

const FIGURES = ['issued', 'spent', 'expired', 'takenBack', 'erased', 'outstanding'] as const;

export function describeStock(stock: PrizeStock[]): string {
  if (stock.length === 0) return 'The program has no pools.';
  const rows = stock.map(({ pool, prize, won, wonToday, left }) => [pool, prize, won, wonToday, left ?? 'no total']);
  return table(['Pool', 'Prize', 'Won', 'Today', 'Left'], rows, 2);
}

export function describeEntries({ entries, nextCursor }: EntryPage): string {
  if (entries.length === 0 && nextCursor === null) return 'No entries.';
  const page = listing(entries, {
    'At (UTC)': ({ entry }) => instant(entry.at),
    User: ({ user }) => user,
    Kind: ({ entry }) => entry.kind,
    Day: ({ entry }) => entry.day,
    Changes: ({ entry }) => describeChanges(entry.changes),
    Note: ({ entry }) => entry.note,
  });
  return nextCursor === null ? page : `${page}\n\nFor more, add --cursor ${nextCursor}`;
}

export function drawRewards(rows: RewardsRow[]): string {
  if (rows.length === 0) return 'Nothing moved, and nothing is outstanding.';
  const lines = rows.map((row) => [
    row.period,
    row.asset,
    ...FIGURES.map((name) => row[name] ?? 'shared'),
    Object.entries(row.byRule)
      .map(([rule, amount]) => `${rule} ${figure(amount)}`)
      .join(', '),
  ]);
  const head = ['Period', 'Asset', 'Issued', 'Spent', 'Expired', 'Taken back', 'Erased', 'Outstanding', 'By rule'];
  return table(head, lines);
}

/** Each rule or boost that paid gets a column after the fixed ones. */
export function rewardsRows(rows: RewardsRow[]): Cell[][] {
  const rules = [...new Set(rows.flatMap(({ byRule }) => Object.keys(byRule)))].sort();
  return [
    ['period', 'asset', ...FIGURES, ...rules.map((rule) => `byRule.${rule}`)],
    ...rows.map((row) => [
      row.period,
      row.asset,
      ...FIGURES.map((name) => row[name]),
      ...rules.map((rule) => (Object.hasOwn(row.byRule, rule) ? row.byRule[rule] : 0)),
    ]),
  ];
}

export function describeEstimate({ users, checkIns, totals, sample, newProgram }: Estimate): string {
  const scaled = sample !== undefined && sample < users ? `, scaled up from a sample of ${figure(sample)}` : '';
  const assumed = newProgram
    ? 'Everybody starts at zero, as in a new program.'
    : 'Users start with the streaks and totals that they had. For a new program, add --new-program.';
  const summary = `${counted(checkIns, 'check-in')} by ${counted(users, 'user')}${scaled}.`;
  if (totals.length === 0) return `${summary} These rules would have paid nothing.\n${assumed}`;
  const rows = totals.map(({ rule, asset, amount }) => [rule, asset, amount]);
  return `${summary}\n\n${table(['Rule', 'Asset', 'Would have paid'], rows)}\n\n${assumed}`;
}
