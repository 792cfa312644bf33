// Where a damaged pack still has entries of a user who is gone. No read shows those, because their slot has no member.
import type { Slot } from '../formats/slots.js';
import type { EpochMonth } from '../time/days.js';
import { type Queries, sql, type Transaction } from './database.js';
import { tables } from './tables.js';

export interface Leftover {
  source: number;
  month: EpochMonth;
  slot: Slot;
}

export function insertLeftovers(tx: Transaction, leftovers: readonly Leftover[]): void {
  const rows = leftovers.map(({ source, month, slot }) => [source, month, slot]);
  tx.insert(tables.leftovers, rows, 'keep');
}

export function readLeftovers(queries: Queries): Promise<Leftover[]> {
  return queries.all(sql`SELECT source, month, slot FROM daybit_leftovers`);
}

export function deleteLeftover(tx: Transaction, { source, month, slot }: Leftover): void {
  tx.run(sql`DELETE FROM daybit_leftovers WHERE source = ${source} AND month = ${month} AND slot = ${slot}`);
}
