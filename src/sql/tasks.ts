// Work over all of a program's users, which goes on in the background a few slots at a time.
import { FIRST_SLOT, type Slot } from '../formats/slots.js';
import { type Queries, type Statement, sql, type Transaction } from './database.js';
import { tables } from './tables.js';

export type TaskKind = 'recount' | 'copy_carried' | 'fill_books' | 'file_streaks' | 'purge';

export interface TaskRow {
  kind: TaskKind;
  source: number;
  /** The version of the catalog for which it was started. */
  config: number;
  /** The users below this slot are done. Null once all are. */
  nextSlot: Slot | null;
}

export function isRunningFor(tasks: readonly TaskRow[], kind: TaskKind, source: number): boolean {
  return tasks.some((task) => task.kind === kind && task.source === source && task.nextSlot !== null);
}

/** It includes those that have finished. */
export function readTasks(queries: Queries): Promise<TaskRow[]> {
  return queries.all(sql`SELECT kind, source, config, next_slot AS "nextSlot" FROM daybit_tasks ORDER BY source, kind`);
}

function selectTask(kind: TaskKind, source: number): Statement {
  return sql`SELECT kind, source, config, next_slot AS "nextSlot" FROM daybit_tasks
    WHERE kind = ${kind} AND source = ${source}`;
}

/** Undefined if another process is at work on it. */
export async function lockTaskIfFree(tx: Transaction, { kind, source }: TaskRow): Promise<TaskRow | undefined> {
  return (await tx.lockFree<TaskRow>(selectTask(kind, source)))[0];
}

export async function lockTask(tx: Transaction, kind: TaskKind, source: number): Promise<TaskRow | undefined> {
  return (await tx.lock<TaskRow>(selectTask(kind, source)))[0];
}

export function writeTask(tx: Transaction, { kind, source, config, nextSlot }: TaskRow): void {
  tx.insert(tables.tasks, [[kind, source, config, nextSlot]], ['config', 'next_slot']);
}

/** Starts it over if it is running. */
export function startTask(tx: Transaction, kind: TaskKind, source: number, config: number): void {
  writeTask(tx, { kind, source, config, nextSlot: FIRST_SLOT });
}

export function startRecount(tx: Transaction, source: number, config: number): void {
  startTask(tx, 'recount', source, config);
}
