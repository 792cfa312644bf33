// What a task list shows: the counts of the status, with what the next payment is and how near.
import { z } from 'zod';
import { amounts, dayText, object, text, whole } from '../../input/shapes.js';
import { earlier, formatDay, NO_END } from '../../time/days.js';
import { type Member, todayOf } from '../member/member.js';
import { named, type Rules } from '../program/compiled.js';
import { rewardsIn, statusShape } from '../results.js';
import { settledFor } from '../streaks/freezes.js';
import { amountsFor, payTask } from '../tasks/complete-task.js';
import { afterExpiry } from '../wallets/lots.js';
import { tasksOf } from './points.js';

export const taskOfferShape = object({
  ...statusShape.shape.tasks.element.shape,
  every: whole,
  missing: whole.nullable().describe('How often it must still be done for the next payment. Null if none is left.'),
  pays: amounts.describe("What one payment gives this user today, with boosts. A draw stands under its pool's name."),
  boosts: z.array(text).describe('The ids of the boosts that add to `pays`.'),
  lastDay: dayText.nullable().describe('The last day on which it can be done. Null if it has none.'),
});
/** A task that is running, as one user finds it. */
export interface TaskOffer extends z.infer<typeof taskOfferShape> {}

export function taskOffersOf(stored: Member, rules: Rules, nowMs: number): TaskOffer[] {
  const member = afterExpiry(stored, rules, nowMs) ?? stored;
  const today = todayOf(member, rules, nowMs).day;
  return tasksOf(member, rules, today).map((counts) => {
    const { id, done, paid, left } = counts;
    const task = named(rules.tasks, 'task', id);
    const draft = settledFor(member, rules, today);
    const earlierChanges = draft.changes.length;
    payTask(draft, rules, today, amountsFor(task, 1), null);
    const rewards = rewardsIn(draft.changes.slice(earlierChanges));
    const pays = new Map<string, number>();
    for (const { asset, amount } of rewards) pays.set(asset, (pays.get(asset) ?? 0) + amount);
    const lastDay = earlier(task.to, rules.ends);
    return {
      ...counts,
      every: task.every,
      // Once a limit has been raised, a payment can be due already. It is made on the next call.
      missing: left === 0 ? null : Math.max(1, (paid + 1) * task.every - done),
      pays: Object.fromEntries(pays),
      boosts: [...new Set(rewards.flatMap(({ rule }) => (rule === id ? [] : rule)))],
      lastDay: lastDay === NO_END ? null : formatDay(lastDay),
    };
  });
}
