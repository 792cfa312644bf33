// The books as rows of CSV and of workbooks. The dashboard's downloads use this too, so it imports no code.

import type { Change, LedgerEntry } from '../rules/results.js';

type Cell = string | number | null | undefined;

const FIGURES = ['issued', 'spent', 'expired', 'takenBack', 'erased', 'outstanding', 'opening', 'refunded'] as const;
const PARTS = ['byRule', 'byItem'] as const;

type ReportRow = Record<'period' | 'asset' | (typeof FIGURES)[number], Cell> &
  Record<(typeof PARTS)[number], Record<string, number>>;

/** With a header. Each rule, boost or task that paid, and each item that sold, gets a column after the fixed ones. */
export function rewardsTable(rows: readonly ReportRow[]): Cell[][] {
  const parts = PARTS.flatMap((part) =>
    [...new Set(rows.flatMap((row) => Object.keys(row[part])))].sort().map((id) => ({ part, id })),
  );
  return [
    ['period', 'asset', ...FIGURES, ...parts.map(({ part, id }) => `${part}.${id}`)],
    ...rows.map((row) => [
      row.period,
      row.asset,
      ...FIGURES.map((name) => row[name]),
      ...parts.map(({ part, id }) => (Object.hasOwn(row[part], id) ? row[part][id] : 0)),
    ]),
  ];
}

/** An entry with what the list of entries says of it. */
export interface FlatEntry extends LedgerEntry {
  user: string | null;
  program: string;
  bookedOn: string;
}

/** Scripts read these by position, so a new one goes at the end. */
export const ENTRY_COLUMNS = [
  'user',
  'id',
  'at',
  'kind',
  'day',
  'asset',
  'amount',
  'rule',
  'note',
  'program',
  'bookedOn',
  'pool',
  'prize',
  'task',
  'times',
  'item',
  'quantity',
  'reverses',
  'from',
  'to',
  'goal',
  'key',
  'actor',
  'privateNote',
  'withheld',
  'repaid',
  'place',
  'draws',
] as const satisfies (keyof FlatEntry | keyof Change)[];

export type EntryLine = Pick<FlatEntry, 'user'> & Partial<Record<(typeof ENTRY_COLUMNS)[number], Cell>>;

/** A line for each change, and one for an entry that has none. `withheld`, `repaid` and `draws` are JSON. */
export function linesOf({ changes, withheld, repaid, draws, ...entry }: FlatEntry): EntryLine[] {
  const line = { ...entry, withheld: withheld && JSON.stringify(withheld), repaid: repaid && JSON.stringify(repaid) };
  const lines: EntryLine[] = changes.length > 0 ? changes.map((change) => ({ ...line, ...change })) : [line];
  // A hundred draws can make a hundred lines, so only the first lists them.
  return draws ? lines.map((one, index) => (index === 0 ? { ...one, draws: JSON.stringify(draws) } : one)) : lines;
}
