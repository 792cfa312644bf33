// Work over all of a program's users, which goes on in the background a few slots at a time.
import { FIRST_SLOT, type Slot } from '../formats/slots.js';
import { type Queries, type Statement, sql, type Transaction } from './database.js';
import { tables } from './tables.js';

/**
 * `fill_weeks` has no steps of its own. It says that the `week` board lacks the weeks that were over at an upgrade, and ends with
 * the recount that the upgrade started.
 */
export type SweepKind =
  'recount' | 'fill_weeks' | 'copy_carried' | 'fill_books' | 'note_old_entries' | 'file_streaks' | 'purge';

export interface SweepRow {
  kind: SweepKind;
  source: number;
  /** The version of the catalog for which it was started. */
  config: number;
  /** The users below this slot are done. Null once all are. */
  nextSlot: Slot | null;
}

export function isRunningFor(sweeps: readonly SweepRow[], kind: SweepKind, source: number): boolean {
  return sweeps.some((sweep) => sweep.kind === kind && sweep.source === source && sweep.nextSlot !== null);
}

/** It includes those that have finished. */
export function readSweeps(queries: Queries): Promise<SweepRow[]> {
  return queries.all(sql`SELECT kind, source, config, next_slot AS "nextSlot" FROM daybit_tasks ORDER BY source, kind`);
}

function selectSweep(kind: SweepKind, source: number): Statement {
  return sql`SELECT kind, source, config, next_slot AS "nextSlot" FROM daybit_tasks
    WHERE kind = ${kind} AND source = ${source}`;
}

/** Undefined if another process is at work on it. */
export async function lockSweepIfFree(tx: Transaction, { kind, source }: SweepRow): Promise<SweepRow | undefined> {
  return (await tx.lockFree<SweepRow>(selectSweep(kind, source)))[0];
}

export async function lockSweep(tx: Transaction, kind: SweepKind, source: number): Promise<SweepRow | undefined> {
  return (await tx.lock<SweepRow>(selectSweep(kind, source)))[0];
}

export function writeSweep(tx: Transaction, { kind, source, config, nextSlot }: SweepRow): void {
  tx.insert(tables.sweeps, [[kind, source, config, nextSlot]], ['config', 'next_slot']);
}

/** Starts it over if it is running. */
export function startSweep(tx: Transaction, kind: SweepKind, source: number, config: number): void {
  writeSweep(tx, { kind, source, config, nextSlot: FIRST_SLOT });
}

export function finishSweep(tx: Transaction, kind: SweepKind, source: number): void {
  tx.run(sql`UPDATE daybit_tasks SET next_slot = NULL WHERE kind = ${kind} AND source = ${source}`);
}

export function startRecount(tx: Transaction, source: number, config: number): void {
  startSweep(tx, 'recount', source, config);
}
