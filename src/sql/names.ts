// Programs, events and tags: their numbers, and each program's rules.

import { damaged } from '../plumbing/errors.js';
import type { AmountBoard } from '../rules/boards/board-rule.js';
import type { RulesHistory } from '../rules/program/compiled.js';
import type { ProgramRules } from '../rules/program/written.js';
import { NO_HISTORY } from '../rules/streaks/schedule.js';
import { type Queries, sql, type Transaction } from './database.js';
import { tables } from './tables.js';

export type NameKind = 'program' | 'event' | 'tag';

export interface NameRow {
  id: number;
  /** A deleted one has an empty name. Its row stays, so that its number is never used again. */
  kind: NameKind | 'deleted';
  name: string;
  /** The program that holds this one's balances, as its first entry fixed it. After a deletion, only if that is another. */
  wallet?: number | null;
  /** A deleted program's name, and the time of its deletion. That is by the real clock, like a token's time of issue. */
  deletion?: { name: string; atMs: number };
}

export interface RulesRow {
  source: number;
  version: number;
  rules: ProgramRules;
  createdMs: number;
  actor: string | null;
  history: RulesHistory;
}

type StoredRules = Omit<RulesRow, 'rules' | 'history'> & { rules: string; history: string | null };

function rulesIn({ rules, history, ...row }: StoredRules): RulesRow {
  return { ...row, rules: JSON.parse(rules), history: history ? JSON.parse(history) : NO_HISTORY };
}

export async function readNames(queries: Queries): Promise<NameRow[]> {
  const rows = await queries.all<NameRow & { last_name: string; deleted_ms: number | null }>(
    sql`SELECT id, kind, name, wallet, last_name, deleted_ms FROM daybit_names ORDER BY name`,
  );
  return rows.map(({ last_name, deleted_ms, ...row }) => ({
    ...row,
    deletion: deleted_ms === null ? undefined : { name: last_name, atMs: deleted_ms },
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
  const [row] = await queries.all<{ wallet: number | null }>(sql`SELECT wallet FROM daybit_names
    WHERE id = ${program}`);
  return row?.wallet ?? null;
}

export function writeFixedWallet(tx: Transaction, program: number, wallet: number): void {
  tx.run(sql`UPDATE daybit_names SET wallet = ${wallet} WHERE id = ${program}`);
}

/** The highest version that a deleted program of this name had, or 0. */
export async function readDeletedVersion(queries: Queries, name: string): Promise<number> {
  const [row] = await queries.all<{ version: number | null }>(sql`SELECT MAX(last_version) AS version FROM daybit_names
    WHERE last_name = ${name}`);
  return row?.version ?? 0;
}

/** The newest version of every program. */
export async function readRules(queries: Queries): Promise<RulesRow[]> {
  const rows = await queries.all<StoredRules>(
    sql`SELECT source, version, rules, saved_ms AS "createdMs", actor, history FROM daybit_programs p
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
    sql`SELECT source, version, rules, saved_ms AS "createdMs", actor, history FROM daybit_programs
      WHERE source = ${source} AND version < ${before} ORDER BY version DESC LIMIT ${limit}`,
  );
  return rows.map(rulesIn);
}

/** When each version of a program was saved, oldest first. */
export function readVersionTimes(queries: Queries, source: number): Promise<{ version: number; savedMs: number }[]> {
  return queries.all(sql`SELECT version, saved_ms AS "savedMs" FROM daybit_programs
    WHERE source = ${source} ORDER BY version`);
}

export interface VersionClock {
  version: number;
  savedMs: number;
  clock: Pick<ProgramRules, 'timeZone' | 'dayStart'>;
  isOfFormat1: boolean;
}

/** Oldest first. */
export async function readVersionClocks(queries: Queries, source: number): Promise<VersionClock[]> {
  const rows = await queries.all<StoredRules>(sql`SELECT version, rules, saved_ms AS "createdMs", history
    FROM daybit_programs WHERE source = ${source} ORDER BY version`);
  return rows.map(({ version, createdMs, rules, history }) => {
    const { timeZone, dayStart = '00:00' }: ProgramRules = JSON.parse(rules);
    return { version, savedMs: createdMs, clock: { timeZone, dayStart }, isOfFormat1: history === null };
  });
}

/** By version, the boards of amounts that a program has had. */
export async function readVersionBoards(queries: Queries, source: number): Promise<Map<number, AmountBoard[]>> {
  const rows = await queries.all<Pick<StoredRules, 'version' | 'history'>>(
    sql`SELECT version, history FROM daybit_programs WHERE source = ${source}`,
  );
  const boardsIn = (history: RulesHistory): AmountBoard[] => history.boards?.boards ?? [];
  return new Map(rows.map(({ version, history }) => [version, history ? boardsIn(JSON.parse(history)) : []]));
}

export async function readRulesVersion(queries: Queries, source: number, version: number): Promise<ProgramRules> {
  const [row] = await queries.all<{ rules: string }>(sql`SELECT rules FROM daybit_programs
    WHERE source = ${source} AND version = ${version}`);
  if (!row) throw damaged(`Version ${version} of a program`);
  return JSON.parse(row.rules);
}

export function insertRules(tx: Transaction, { source, version, rules, createdMs, actor, history }: RulesRow): void {
  tx.insert(tables.programs, [[source, version, JSON.stringify(rules), createdMs, actor, JSON.stringify(history)]]);
}
