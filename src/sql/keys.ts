import { type Queries, sql, type Transaction } from './database.js';
import { tables } from './tables.js';

export interface KeyRow {
  id: string;
  hash: string;
  role: string;
  label: string;
  createdMs: number;
  revokedMs: number | null;
  /** Null for every program. Those that were deleted after the key was made are left out. */
  programs: string[] | null;
  expiresMs: number | null;
}

/** Oldest first. */
export async function readKeys(queries: Queries, which: 'all' | 'valid'): Promise<KeyRow[]> {
  const [rows, lostRows] = await Promise.all([
    queries.all<Omit<KeyRow, 'programs'> & { programs: string | null }>(sql`SELECT id, hash, role, label, programs,
      created_ms AS "createdMs", revoked_ms AS "revokedMs", expires_ms AS "expiresMs" FROM daybit_keys
      WHERE revoked_ms IS NULL OR ${which} = 'all' ORDER BY created_ms, id`),
    queries.all<{ key_id: string; name: string }>(sql`SELECT key_id, name FROM daybit_lost_programs`),
  ]);
  const lost = new Set(lostRows.map(({ key_id, name }) => `${key_id} ${name}`));
  return rows.map(({ programs, ...row }) => ({
    ...row,
    programs: programs && JSON.parse(programs).filter((name: string) => !lost.has(`${row.id} ${name}`)),
  }));
}

export function insertKey(tx: Transaction, key: KeyRow): void {
  const programs = key.programs && JSON.stringify(key.programs);
  const row = [key.id, key.hash, key.role, key.label, key.createdMs, key.revokedMs, programs, key.expiresMs];
  tx.insert(tables.keys, [row]);
}

/** Takes a deleted name from the keys that are limited to it, so that none reaches a later program of that name. */
export function loseProgram(tx: Transaction, keys: Iterable<KeyRow>, name: string): void {
  const rows = [...keys].filter(({ programs }) => programs?.includes(name)).map(({ id }) => [id, name]);
  tx.insert(tables.lostPrograms, rows);
}

export function revokeKey(tx: Transaction, id: string, nowMs: number): void {
  tx.run(sql`UPDATE daybit_keys SET revoked_ms = ${nowMs} WHERE id = ${id} AND revoked_ms IS NULL`);
}
