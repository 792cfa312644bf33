// A task as people write it, and in the form that the rules use.
import type { z } from 'zod';
import { type Amounts, amountsField, dayField, nameField, oneOf, strict, wholeNumber } from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';
import type { DayRange } from '../../time/days.js';
import { checkDateRange, compileDateRange } from '../rewards/window.js';

const PERIODS = ['day', 'week', 'month', 'total'] as const;
type Period = (typeof PERIODS)[number];

export const taskRuleField = strict({
  /** Rules, boosts, tasks and items share one set of ids. */
  id: nameField,
  /** One payment. */
  give: amountsField,
  /** When the counts start again. Default `total`: never. */
  per: oneOf(PERIODS).optional(),
  /** How often it must be done for each payment. Default 1. */
  every: wholeNumber(1, limits.amount).optional(),
  /** The most payments in a period. Default: no limit. */
  limit: wholeNumber(1, limits.amount).optional(),
  /** The first and last day on which it can be done. */
  from: dayField.optional(),
  to: dayField.optional(),
}).superRefine(checkDateRange);

/** A deed that your server reports with `completeTask`, and what it pays. */
export interface TaskRule extends z.infer<typeof taskRuleField> {}

export interface Task extends DayRange {
  id: string;
  give: Amounts;
  per: Period;
  every: number;
  limit: number | null;
  /** How often `per` or `every` has changed. Each change starts the counts again. */
  round: number;
}

/** Every task that a program has ever had, as it was last saved. Each version of the rules stores this as JSON. */
export type TaskHistory = [id: string, per: Period, every: number, round: number][];

export function taskHistoryAfter(history: TaskHistory, tasks: readonly TaskRule[]): TaskHistory {
  const known = new Map(history.map((task) => [task[0], task]));
  for (const { id, per = 'total', every = 1 } of tasks) {
    const [, oldPer = per, oldEvery = every, round = 0] = known.get(id) ?? [];
    known.set(id, [id, per, every, oldPer === per && oldEvery === every ? round : round + 1]);
  }
  return [...known.values()];
}

export function compileTasks(tasks: readonly TaskRule[], history: TaskHistory = []): Map<string, Task> {
  const rounds = new Map(history.map(([id, , , round]) => [id, round]));
  return new Map(
    tasks.map((task) => {
      const { id, give, per = 'total', every = 1, limit = null } = task;
      return [id, { id, give, per, every, limit, round: rounds.get(id) ?? 0, ...compileDateRange(task) }];
    }),
  );
}
