// What an import prints: how it read its input, what it kept, and what it left out.

import { printable, quote } from '../../plumbing/errors.js';
import type { BalancesSummary, ImportSummary, LeftOut } from '../../transfer/api.js';
import { type Cell, counted, figure, listing, print, table, tell } from '../output.js';

export interface Outcome
  extends Pick<ImportSummary, 'understood' | 'added' | 'erased' | 'skipped' | 'badRows' | 'leftOut'> {
  preview?: object[];
}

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

export function printSummary(outcome: Outcome, figures: string[][]): void {
  const { understood, badRows, skipped, erased, added, leftOut, preview = [] } = outcome;
  for (const { where, problem } of badRows) tell(`skipped ${where}: ${problem}`);
  if (skipped > badRows.length) tell(`skipped ${counted(skipped - badRows.length, 'more row')}`);
  const plan = Object.entries(understood).map(([name, value]) => [label(name), printable(value)]);
  const reasons = Object.entries({ ...leftOut, erased, bad: skipped }).flatMap(([reason, rows]) =>
    rows ? [[REASONS[reason as keyof LeftOut], figure(rows)]] : [],
  );
  print(table([], [...plan, ...figures, ...reasons]));
  const fields = [...new Set(preview.flatMap(Object.keys))];
  const columns = fields.map((field) => [label(field), (row: Record<string, Cell>) => row[field]]);
  if (preview.length > 0) print(`\n${listing(preview, Object.fromEntries(columns))}\n`);
  if (added === null) print('Dry run: nothing was stored.');
}

export function describeDays({ source, timeZone, from, to, rows, users, added }: ImportSummary): string[][] {
  return [
    ['Into', source],
    ['Time zone', timeZone],
    ['Range', from ? `${from} to ${to}` : 'none'],
    ['Rows', figure(rows)],
    ['Users', figure(users)],
    ...(added === null ? [] : [['Days added', figure(added)]]),
  ];
}

const PRINTED_DIFFERENCES = 100;

export function describeBalances(summary: BalancesSummary): string[][] {
  const { source, rows, totals, added, differing, differences = [], notCompared } = summary;
  for (const { user, asset, opened, inFile, difference } of differences.slice(0, PRINTED_DIFFERENCES)) {
    const by =
      difference === 0 ? 'with other last days' : `${figure(Math.abs(difference))} ${difference > 0 ? 'more' : 'less'}`;
    tell(
      `differs: user ${quote(user)} was opened with ${figure(opened)} ${asset}, and the file has ${figure(inFile)}, ${by}.`,
    );
  }
  if (differences.length > PRINTED_DIFFERENCES) tell('More differ. --json lists them.');
  return [
    ['Into', source],
    ['Rows', figure(rows)],
    ...Object.entries(totals).map(([asset, total]) => [`Total ${asset}`, figure(total)]),
    ...(added === null ? [] : [['Balances opened', figure(added)]]),
    ...(differing ? [['Differ, and stay as opened', figure(differing)]] : []),
    ...(notCompared ? [['Opened, but too old to compare', figure(notCompared)]] : []),
  ];
}
