// What a user's dropped ledger entries stood for. Their account says the same, and this copy outlives damage to it.
import type { Slot } from '../formats/slots.js';
import { type Queries, sql, type Text, type Transaction } from './database.js';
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
}

export async function readCarried(
  queries: Queries,
  source: number,
  slots: readonly Slot[],
): Promise<Map<Slot, CarriedRow>> {
  const rows = await inParts(slots, (part) =>
    queries.all<{ slot: Slot; at_ms: number; sums: Text | null; opened: Text }>(
      sql`SELECT slot, at_ms, sums, opened FROM daybit_carried WHERE source = ${source} AND slot IN ${part}`,
    ),
  );
  return new Map(
    rows.map(({ slot, at_ms, sums, opened }) => {
      try {
        const known = sums === null ? null : new Map<string, number>(JSON.parse(String(sums)));
        return [slot, { source, slot, atMs: at_ms, sums: known, opened: JSON.parse(String(opened)) }];
      } catch {
        return [slot, { source, slot, atMs: at_ms, sums: null, opened: [] }];
      }
    }),
  );
}

export function writeCarried(tx: Transaction, rows: readonly CarriedRow[], ifPresent: 'keep' | 'replace'): void {
  tx.insert(
    tables.carried,
    rows.map(({ source, slot, atMs, sums, opened }) => [
      source,
      slot,
      atMs,
      sums && JSON.stringify([...sums]),
      JSON.stringify(opened),
    ]),
    ifPresent === 'keep' ? 'keep' : ['at_ms', 'sums', 'opened'],
  );
}

export function deleteCarried(tx: Transaction, source: number, slot: Slot): void {
  tx.run(sql`DELETE FROM daybit_carried WHERE source = ${source} AND slot = ${slot}`);
}
