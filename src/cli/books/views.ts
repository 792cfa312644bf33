// Stock, entries, rewards and estimates, as tables.

import type { EntryPage, Estimate, ItemSales, PrizeStock, RewardsRow } from '../../index.js';
import { describeChanges } from '../check-ins/write-results.js';
import { counted, figure, instant, listing, table } from '../output.js';

const FIGURES = ['opening', 'issued', 'refunded', 'spent', 'expired', 'takenBack', 'erased', 'outstanding'] as const;

export function describeStock(stock: PrizeStock[]): string {
  if (stock.length === 0) return 'The program has no pools.';
  const rows = stock.map(({ pool, prize, won, wonToday, left, leftToday }) => [
    pool,
    prize,
    won,
    wonToday,
    left ?? 'no total',
    leftToday ?? '',
  ]);
  return table(['Pool', 'Prize', 'Won', 'Today', 'Left', 'Left today'], rows, 2);
}

export function describeSales(sales: ItemSales[]): string {
  if (sales.length === 0) return 'The program has no items.';
  const rows = sales.map((row) => [row.item, row.sold, row.soldToday, row.left ?? 'no total', row.leftToday ?? '']);
  return table(['Item', 'Sold', 'Today', 'Left', 'Left today'], rows);
}

export function describePartial(wholeFrom: string): string {
  return `Entries before ${wholeFrom} are missing, so they may not add up to the report until that day.`;
}

export function describeEntries({ entries, nextCursor, wholeFrom }: EntryPage): string {
  const page = listing(entries, {
    'Booked on': ({ bookedOn }) => bookedOn,
    'At (UTC)': ({ entry }) => instant(entry.at),
    Program: ({ program }) => program,
    User: ({ user, entry }) => user ?? (entry.kind === 'carried_forward' ? '(all)' : '(erased)'),
    Kind: ({ entry }) => [entry.kind, entry.task ?? entry.item].filter(Boolean).join(' '),
    Day: ({ entry }) => entry.day,
    Changes: ({ entry }) => describeChanges(entry.changes),
    Note: ({ entry }) => entry.note,
  });
  const paragraphs = [
    entries.length === 0 ? 'No entries.' : page,
    wholeFrom && describePartial(wholeFrom),
    nextCursor && `For more, add --cursor ${nextCursor}`,
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

function describeParts(amounts: Record<string, number>): string {
  return Object.entries(amounts)
    .map(([id, amount]) => `${id} ${figure(amount)}`)
    .join(', ');
}

export function drawRewards(rows: RewardsRow[]): string {
  if (rows.length === 0) return 'Nothing moved, and nothing is outstanding.';
  const lines = rows.map((row) => [
    row.period,
    row.asset,
    ...FIGURES.map((name) => row[name] ?? 'shared'),
    describeParts(row.byRule),
    describeParts(row.byItem),
  ]);
  const figures = ['Opening', 'Issued', 'Refunded', 'Spent', 'Expired', 'Taken back', 'Erased', 'Outstanding'];
  return table(['Period', 'Asset', ...figures, 'By rule', 'By item'], lines);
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
