import { type EpochDay, monthAround, type WeekStart, weekAround } from '../../time/days.js';
import type { Task } from './task-rule.js';

/** Where an entry is filed. */
export type EntryPosition = [slot: number, day: EpochDay, version: number];

/** What one user has done of one task in one period. It is stored, also as JSON. */
export interface TaskCount {
  round: number;
  /** The period's last day. Null for a task that never starts again. */
  until: EpochDay | null;
  done: number;
  paid: number;
  /** As the rules had them at the latest call. A reversal or a merge may come when the rules no longer have the task. */
  every: number;
  limit: number | null;
  /** The latest entry that paid. A reversal starts there to look for the payments that are no longer earned. */
  lastPaid?: EntryPosition;
}

function lastDayOfPeriod({ per }: Task, today: EpochDay, weekStart: WeekStart): EpochDay | null {
  if (per === 'total') return null;
  if (per === 'day') return today;
  return (per === 'week' ? weekAround(today, weekStart) : monthAround(today)).to;
}

/** The counts that a call today adds to. A user whose today has moved back stays in the latest period that they used. */
export function presentCount(
  latest: TaskCount | undefined,
  task: Task,
  today: EpochDay,
  weekStart: WeekStart,
): TaskCount {
  const { round, every, limit } = task;
  if (latest?.round === round && today <= (latest.until ?? today)) return latest;
  return { round, until: lastDayOfPeriod(task, today, weekStart), done: 0, paid: 0, every, limit };
}

export function isSamePeriod(one: TaskCount, other: TaskCount | undefined): boolean {
  return one.round === other?.round && one.until === other.until;
}

/** How many payments a task has earned when it has been done so often. */
export function paymentsEarned(done: number, { every, limit }: Pick<TaskCount, 'every' | 'limit'>): number {
  return Math.min(Math.floor(done / every), limit ?? Infinity);
}

/**
 * The counts once some of their `done` are reversed. The limit plays no part: what was paid was within the limit of its
 * time, and stays earned for as long as the deeds that are left are enough for it.
 */
export function lowered(count: TaskCount, times: number): TaskCount {
  const done = Math.max(0, count.done - times);
  return { ...count, done, paid: Math.min(count.paid, Math.floor(done / count.every)) };
}
