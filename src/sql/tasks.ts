// Work over all of a program's users, which goes on in the background a few slots at a time.
import { FIRST_SLOT, type Slot } from '../formats/slots.js';
import { type Queries, sql, type Text, type Transaction } from './database.js';
import { tables } from './tables.js';

export type TaskKind = 'recount' | 'copy_carried';

export interface TaskRow {
  kind: TaskKind;
  source: number;
  /** The version of the catalog for which it was started. */
  config: number;
  /** The users below this slot are done. Null once all are. */
  nextSlot: Slot | null;
}

interface Row {
  kind: Text;
  source: number;
  config: number;
  next_slot: Slot | null;
}

function taskIn({ kind, source, config, next_slot }: Row): TaskRow {
  return { kind: String(kind) as TaskKind, source, config, nextSlot: next_slot };
}

export function isRecounting({ kind, source, nextSlot }: TaskRow, program: number): boolean {
  return kind === 'recount' && source === program && nextSlot !== null;
}

/** With those that have finished. */
export async function readTasks(queries: Queries): Promise<TaskRow[]> {
  return (await queries.all<Row>(sql`SELECT * FROM daybit_tasks ORDER BY source, kind`)).map(taskIn);
}

/** Undefined if another process is at work on it. */
export async function lockTaskIfFree(tx: Transaction, { kind, source }: TaskRow): Promise<TaskRow | undefined> {
  const rows = await tx.lockFree<Row>(sql`SELECT * FROM daybit_tasks WHERE kind = ${kind} AND source = ${source}`);
  return rows.map(taskIn)[0];
}

export function writeTask(tx: Transaction, { kind, source, config, nextSlot }: TaskRow): void {
  tx.insert(tables.tasks, [[kind, source, config, nextSlot]], ['config', 'next_slot']);
}

/** Starts it over if it is running. */
export function startRecount(tx: Transaction, source: number, config: number): void {
  writeTask(tx, { kind: 'recount', source, config, nextSlot: FIRST_SLOT });
}
