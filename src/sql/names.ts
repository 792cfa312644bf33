// Programs, events and tags: their numbers, and each program's rules.

import { damaged } from '../plumbing/errors.js';
import type { ProgramRules } from '../rules/program/written.js';
import { NO_HISTORY, type ScheduleHistory } from '../rules/streaks/schedule.js';
import { type Queries, sql, type Text, type Transaction } from './database.js';
import { tables } from './tables.js';

export type NameKind = 'program' | 'event' | 'tag';

export interface NameRow {
  id: number;
  /** One that was deleted has no name. Its row stays, so that its number is never used again. */
  kind: NameKind | 'deleted';
  name: string;
  /** Of a program, the wallet that its first entry fixed. Of a deleted one, the other program whose wallet it used. */
  wallet?: number | null;
  /** Of a deleted program: its name, and when it went by the real clock, which also dates tokens. */
  deletion?: { name: string; atMs: number };
}

export interface RulesRow {
  source: number;
  version: number;
  rules: ProgramRules;
  createdMs: number;
  actor: string | null;
  history: ScheduleHistory;
}

interface StoredRules {
  source: number;
  version: number;
  rules: Text;
  saved_ms: number;
  actor: Text | null;
  history: Text | null;
}

function rulesIn({ source, version, rules, saved_ms, actor, history }: StoredRules): RulesRow {
  return {
    source,
    version,
    rules: JSON.parse(String(rules)),
    createdMs: saved_ms,
    actor: actor && String(actor),
    history: history ? JSON.parse(String(history)) : NO_HISTORY,
  };
}

export async function readNames(queries: Queries): Promise<NameRow[]> {
  const rows = await queries.all<{
    id: number;
    kind: Text;
    name: Text;
    wallet: number | null;
    last_name: Text | null;
    deleted_ms: number | null;
  }>(sql`SELECT id, kind, name, wallet, last_name, deleted_ms FROM daybit_names ORDER BY name`);
  return rows.map(({ id, kind, name, wallet, last_name, deleted_ms }) => ({
    id,
    kind: String(kind) as NameRow['kind'],
    name: String(name),
    wallet,
    deletion: deleted_ms === null ? undefined : { name: String(last_name), atMs: deleted_ms },
  }));
}

export function insertName(tx: Transaction, { id, kind, name }: NameRow): void {
  tx.insert(tables.names, [[id, kind, name, null, null, null, null]]);
}

export async function lockName(tx: Transaction, id: number): Promise<void> {
  await tx.lock(sql`SELECT id FROM daybit_names WHERE id = ${id}`);
}

/** Null until a write has fixed it. */
export async function readFixedWallet(queries: Queries, program: number): Promise<number | null> {
  const [row] = await queries.all<{ wallet: number | null }>(
    sql`SELECT wallet FROM daybit_names WHERE id = ${program}`,
  );
  return row?.wallet ?? null;
}

export function writeFixedWallet(tx: Transaction, program: number, wallet: number): void {
  tx.run(sql`UPDATE daybit_names SET wallet = ${wallet} WHERE id = ${program}`);
}

/** The highest version that a deleted program of this name had, or 0. */
export async function readDeletedVersion(queries: Queries, name: string): Promise<number> {
  const [row] = await queries.all<{ version: number | null }>(
    sql`SELECT MAX(last_version) AS version FROM daybit_names WHERE last_name = ${name}`,
  );
  return row?.version ?? 0;
}

/** The newest version of every program. */
export async function readRules(queries: Queries): Promise<RulesRow[]> {
  const rows = await queries.all<StoredRules>(
    sql`SELECT source, version, rules, saved_ms, actor, history FROM daybit_programs p
      WHERE version = (SELECT MAX(version) FROM daybit_programs WHERE source = p.source)`,
  );
  return rows.map(rulesIn);
}

/** Newest first. */
export async function readRulesVersions(
  queries: Queries,
  source: number,
  before: number,
  limit: number,
): Promise<RulesRow[]> {
  const rows = await queries.all<StoredRules>(
    sql`SELECT * FROM daybit_programs WHERE source = ${source} AND version < ${before} ORDER BY version DESC LIMIT ${limit}`,
  );
  return rows.map(rulesIn);
}

/** When each version of a program was saved, oldest first. */
export async function readVersionTimes(
  queries: Queries,
  source: number,
): Promise<{ version: number; savedMs: number }[]> {
  const rows = await queries.all<{ version: number; saved_ms: number }>(
    sql`SELECT version, saved_ms FROM daybit_programs WHERE source = ${source} ORDER BY version`,
  );
  return rows.map(({ version, saved_ms }) => ({ version, savedMs: saved_ms }));
}

export async function readRulesVersion(queries: Queries, source: number, version: number): Promise<ProgramRules> {
  const [row] = await queries.all<{ rules: Text }>(
    sql`SELECT rules FROM daybit_programs WHERE source = ${source} AND version = ${version}`,
  );
  if (!row) throw damaged(`Version ${version} of a program`);
  return JSON.parse(String(row.rules));
}

export function insertRules(tx: Transaction, { source, version, rules, createdMs, actor, history }: RulesRow): void {
  tx.insert(tables.programs, [[source, version, JSON.stringify(rules), createdMs, actor, JSON.stringify(history)]]);
}
