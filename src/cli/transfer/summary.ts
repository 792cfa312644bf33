// What an import prints: how it read its input, what it kept, and what it left out.

import { printable, quote } from '../../plumbing/errors.js';
import type { BalancesSummary, ImportSummary, LeftOut } from '../../transfer/api.js';
import { type Cell, counted, figure, listing, print, table, tell } from '../output.js';

export type Summary = ImportSummary | BalancesSummary;

const PRINTED_DIFFERENCES = 100;
const REASONS: Record<keyof LeftOut, string> = {
  where: 'Left out by --where',
  totals: 'Left out as totals',
  repeatedHeaders: 'Left out as headers',
  filtered: "Left out by the sheet's filter",
  erased: 'Skipped for an erasure',
  bad: 'Skipped',
};

const label = (name: string): string =>
  name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/^./, (letter) => letter.toUpperCase());

function describeDays({ timeZone, from, to, rows, users, added }: ImportSummary): Record<string, Cell> {
  const range = from ? `${from} to ${to}` : 'none';
  return { 'Time zone': timeZone, Range: range, Rows: rows, Users: users, 'Days added': added };
}

function describeBalances(summary: BalancesSummary): Record<string, Cell> {
  const { rows, totals, added, differing, differences = [], notCompared } = summary;
  for (const { user, asset, opened, inFile, difference } of differences.slice(0, PRINTED_DIFFERENCES)) {
    const amounts = `was opened with ${figure(opened)} ${asset}, and the file has ${figure(inFile)}`;
    const by = `${figure(Math.abs(difference))} ${difference > 0 ? 'more' : 'less'}`;
    tell(`differs: user ${quote(user)} ${amounts}, ${difference === 0 ? 'with other last days' : by}.`);
  }
  if (differences.length > PRINTED_DIFFERENCES) tell('More differ. --json lists them.');
  return {
    Rows: rows,
    ...Object.fromEntries(Object.entries(totals).map(([asset, total]) => [`Total ${asset}`, total])),
    'Balances opened': added,
    'Differ, and stay as opened': differing,
    'Opened, but too old to compare': notCompared,
  };
}

export function printSummary(summary: Summary): void {
  const { source, understood, badRows, skipped, added, leftOut = {} } = summary;
  for (const { where, problem } of badRows) tell(`skipped ${where}: ${problem}`);
  if (skipped > badRows.length) tell(`skipped ${counted(skipped - badRows.length, 'more row')}`);
  const plan = Object.entries(understood).map(([name, value]) => [label(name), printable(value)]);
  const figures = { Into: source, ...('totals' in summary ? describeBalances(summary) : describeDays(summary)) };
  const known = Object.entries(figures).filter(([, value]) => value !== null && value !== undefined);
  const reasons = Object.entries(leftOut).map(([reason, rows]) => [REASONS[reason as keyof LeftOut], rows]);
  print(table([], [...plan, ...known, ...reasons]));
  const preview: Record<string, Cell>[] = summary.preview ?? [];
  const columns = preview
    .flatMap(Object.keys)
    .map((field) => [label(field), (row: Record<string, Cell>) => row[field]]);
  if (preview.length > 0) print(`\n${listing(preview, Object.fromEntries(columns))}\n`);
  if (added === null) print('Dry run: nothing was stored.');
}
