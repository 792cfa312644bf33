// What a user's ledger entries added up to before they were dropped by age. Their member row says the same, and this copy
// lets a repair go on when that row is damaged.
import type { Slot } from '../formats/slots.js';
import { LedgerSummary } from '../rules/revokes/ledger-summary.js';
import { IN_PARTITION, keyByKey, type Queries, type Transaction, userSql } from './database.js';
import { inParts } from './lists.js';
import { tables } from './tables.js';

export interface CarriedRow {
  source: number;
  slot: Slot;
  /** The instant of the newest entry that was dropped. */
  atMs: number;
  /** By asset. Null if the member row was unreadable before they could be copied. */
  sums: ReadonlyMap<string, number> | null;
  /** The assets that had had their opening balance by then. */
  opened: readonly string[];
  /** What a revoke needs to know of the dropped entries. */
  summary: LedgerSummary;
}

interface Row {
  slot: Slot;
  at_ms: number;
  sums: string | null;
  opened: string;
  summary: string;
}

/** A row that cannot be read counts as one whose contents are unknown. */
function carriedIn(source: number, { slot, at_ms: atMs, sums, opened, summary }: Row): CarriedRow {
  try {
    const known = sums === null ? null : new Map<string, number>(JSON.parse(sums));
    return { source, slot, atMs, sums: known, opened: JSON.parse(opened), summary: LedgerSummary.parse(summary) };
  } catch {
    return { source, slot, atMs, sums: null, opened: [], summary: LedgerSummary.unknownUntil(atMs) };
  }
}

export async function readCarried(
  queries: Queries,
  source: number,
  slots: readonly Slot[],
): Promise<Map<Slot, CarriedRow>> {
  const rows = await inParts(slots, (part) =>
    queries.all<Row>(
      keyByKey(
        userSql`SELECT * FROM ${tables.carried} WHERE ${IN_PARTITION} AND source = ${source} AND slot IN ${part}`,
      ),
    ),
  );
  return new Map(rows.map((row) => [row.slot, carriedIn(source, row)]));
}

export function writeCarried(tx: Transaction, carried: readonly CarriedRow[], ifPresent: 'keep' | 'replace'): void {
  const rows = carried.map(({ source, slot, atMs, sums, opened, summary }) => {
    return [source, slot, atMs, sums && JSON.stringify([...sums]), JSON.stringify(opened), String(summary)];
  });
  tx.insert(tables.carried, rows, ifPresent === 'keep' ? 'keep' : ['at_ms', 'sums', 'opened', 'summary']);
}

export function deleteCarried(tx: Transaction, source: number, slot: Slot): void {
  tx.run(userSql`DELETE FROM ${tables.carried} WHERE ${IN_PARTITION} AND source = ${source} AND slot = ${slot}`);
}

export async function hasCarried(queries: Queries, source: number): Promise<boolean> {
  return (
    (await queries.all(userSql`SELECT 1 FROM ${tables.carried} WHERE ${IN_PARTITION} AND source = ${source} LIMIT 1`))
      .length > 0
  );
}
