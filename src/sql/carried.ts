// What a user's dropped ledger entries stood for. Their account says the same, and this copy outlives damage to it.
import type { Slot } from '../formats/slots.js';
import { LedgerSummary } from '../rules/revokes/ledger-summary.js';
import { IN_PARTITION, keyByKey, type Queries, type Text, type Transaction, userSql } from './database.js';
import { inParts } from './lists.js';
import { tables } from './tables.js';

export interface CarriedRow {
  source: number;
  slot: Slot;
  /** The instant of the newest entry that was dropped. */
  atMs: number;
  /** Null if the account was unreadable before it could be copied. */
  sums: ReadonlyMap<string, number> | null;
  /** The assets that had had their opening balance by then. */
  opened: readonly string[];
  /** What a revoke needs to know of them. */
  summary: LedgerSummary;
}

export async function readCarried(
  queries: Queries,
  source: number,
  slots: readonly Slot[],
): Promise<Map<Slot, CarriedRow>> {
  const rows = await inParts(slots, (part) =>
    queries.all<{ slot: Slot; at_ms: number; sums: Text | null; opened: Text; summary: Text }>(
      keyByKey(
        userSql`SELECT slot, at_ms, sums, opened, summary FROM ${tables.carried} WHERE ${IN_PARTITION} AND source = ${source} AND slot IN ${part}`,
      ),
    ),
  );
  return new Map(
    rows.map(({ slot, at_ms, sums, opened, summary }) => {
      try {
        const known = sums === null ? null : new Map<string, number>(JSON.parse(String(sums)));
        return [
          slot,
          {
            source,
            slot,
            atMs: at_ms,
            sums: known,
            opened: JSON.parse(String(opened)),
            summary: LedgerSummary.parse(String(summary)),
          },
        ];
      } catch {
        return [
          slot,
          { source, slot, atMs: at_ms, sums: null, opened: [], summary: LedgerSummary.unknownUntil(at_ms) },
        ];
      }
    }),
  );
}

export function writeCarried(tx: Transaction, rows: readonly CarriedRow[], ifPresent: 'keep' | 'replace'): void {
  tx.insert(
    tables.carried,
    rows.map(({ source, slot, atMs, sums, opened, summary }) => [
      source,
      slot,
      atMs,
      sums && JSON.stringify([...sums]),
      JSON.stringify(opened),
      String(summary),
    ]),
    ifPresent === 'keep' ? 'keep' : ['at_ms', 'sums', 'opened', 'summary'],
  );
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
