import { type Queries, sql, type Text, type Transaction } from './database.js';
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

type Row = Record<'id' | 'hash' | 'role' | 'label', Text> & {
  created_ms: number;
  revoked_ms: number | null;
  programs: Text | null;
  expires_ms: number | null;
};

/** Oldest first. */
export async function readKeys(queries: Queries, which: 'all' | 'valid'): Promise<KeyRow[]> {
  const [rows, lostRows] = await Promise.all([
    queries.all<Row>(
      which === 'all'
        ? sql`SELECT * FROM daybit_keys ORDER BY created_ms, id`
        : sql`SELECT * FROM daybit_keys WHERE revoked_ms IS NULL ORDER BY created_ms, id`,
    ),
    queries.all<{ key_id: Text; name: Text }>(sql`SELECT key_id, name FROM daybit_lost_programs`),
  ]);
  const lost = new Set(lostRows.map(({ key_id, name }) => `${key_id} ${name}`));
  return rows.map((row) => ({
    id: String(row.id),
    hash: String(row.hash),
    role: String(row.role),
    label: String(row.label),
    createdMs: row.created_ms,
    revokedMs: row.revoked_ms,
    programs: row.programs && JSON.parse(String(row.programs)).filter((name: string) => !lost.has(`${row.id} ${name}`)),
    expiresMs: row.expires_ms,
  }));
}

export function insertKey(
  tx: Transaction,
  { id, hash, role, label, createdMs, revokedMs, programs, expiresMs }: KeyRow,
): void {
  tx.insert(tables.keys, [
    [id, hash, role, label, createdMs, revokedMs, programs && JSON.stringify(programs), expiresMs],
  ]);
}

/** Takes a deleted name from the keys that are limited to it, so that none reaches a later program of that name. */
export function loseProgram(tx: Transaction, keys: Iterable<KeyRow>, name: string): void {
  const rows = [...keys].filter(({ programs }) => programs?.includes(name)).map(({ id }) => [id, name]);
  if (rows.length > 0) tx.insert(tables.lostPrograms, rows);
}

export function revokeKey(tx: Transaction, id: string, nowMs: number): void {
  tx.run(sql`UPDATE daybit_keys SET revoked_ms = ${nowMs} WHERE id = ${id} AND revoked_ms IS NULL`);
}
