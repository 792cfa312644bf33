// Two rows of the settings by which packers spare each other work. No entry depends on them.
import type { EpochDay } from '../time/days.js';
import { type Queries, sql, type Transaction } from './database.js';
import { tables } from './tables.js';

const PACKED_THROUGH = 'packedThrough';
const CLAIMED_UNTIL = 'packingUntilMs';

/** The last day of the latest run of the packer that came to its end. */
export async function readPackedThrough(queries: Queries): Promise<EpochDay | undefined> {
  const [row] = await queries.all<{ value: string }>(
    sql`SELECT value FROM daybit_settings WHERE name = ${PACKED_THROUGH}`,
  );
  return row && (Number(row.value) as EpochDay);
}

export function writePackedThrough(tx: Transaction, day: EpochDay): void {
  tx.insert(tables.settings, [[PACKED_THROUGH, String(day)]], ['value']);
}

/** Until when, by the real clock, a worker has claimed the packing. */
export async function lockPackingClaim(tx: Transaction): Promise<number> {
  tx.insert(tables.settings, [[CLAIMED_UNTIL, '0']], 'keep');
  const [row] = await tx.lock<{ value: string }>(sql`SELECT value FROM daybit_settings WHERE name = ${CLAIMED_UNTIL}`);
  return Number(row?.value);
}

export function writePackingClaim(tx: Transaction, untilMs: number): void {
  tx.insert(tables.settings, [[CLAIMED_UNTIL, String(untilMs)]], ['value']);
}
