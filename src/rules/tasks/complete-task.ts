// A task pays what its counts have earned, less what it has paid in the period.

import type { Amounts } from '../../input/fields.js';
import { sum } from '../../plumbing/collections.js';
import { limits } from '../../plumbing/limits.js';
import type { EpochDay } from '../../time/days.js';
import { sortedAmounts } from '../assets.js';
import { type Decision, type Outside, record, refuse } from '../decision.js';
import type { Draft } from '../member/draft.js';
import { type Member, todayOf } from '../member/member.js';
import { memo, taskMemoName } from '../memos.js';
import { type Chance, checkDraws } from '../pools/draw.js';
import { isRunning, named, type Rules } from '../program/compiled.js';
import { boostedOf, boostsOfTask } from '../rewards/boosts.js';
import type { Difference } from '../rewards/differences.js';
import { payDifferences } from '../rewards/pay.js';
import { settledFor } from '../streaks/freezes.js';
import { updateLots } from '../wallets/lots.js';
import { isSamePeriod, paymentsEarned, presentCount } from './task-count.js';
import type { Task } from './task-rule.js';

export function isOpen(task: Task, rules: Rules, today: EpochDay): boolean {
  return isRunning(rules, today) && today >= task.from && today <= task.to;
}

/** What so many payments of a task come to. Nothing is above the limit of a balance, so every amount is exact. */
export function amountsFor({ id, give }: { id: string; give: Amounts }, payments: number): Difference[] {
  if (payments <= 0) return [];
  return sortedAmounts(give).map(([asset, amount]) => ({
    rule: id,
    asset,
    amount: Math.min(amount * payments, limits.balance),
  }));
}

/** Pays what a task has earned, and what boosts add to that. Without `chance`, pools are shown unopened. */
export function payTask(
  draft: Draft,
  rules: Rules,
  today: EpochDay,
  earned: Difference[],
  chance: Chance | null,
): void {
  const user = boostedOf(draft, rules);
  const paid = payDifferences(draft, rules, earned, chance);
  payDifferences(draft, rules, boostsOfTask(rules, user, today, paid), chance);
}

export function completeTask(
  member: Member,
  rules: Rules,
  nowMs: number,
  { task: id, times }: { task: string; times: number },
  chance: Chance | null,
  { position }: Outside,
): Decision {
  const task = named(rules.tasks, 'task', id);
  if (member.flags.blocked) return refuse('blocked');
  const today = todayOf(member, rules, nowMs).day;
  if (!isOpen(task, rules, today)) return refuse('not_running');

  const latest = member.tasks.get(id);
  const before = presentCount(latest, task, today, rules.schedule.weekStart);
  const done = Math.min(before.done + times, limits.balance);
  const payments = Math.max(0, paymentsEarned(done, task) - before.paid);
  const count = { ...before, done, paid: before.paid + payments, limit: task.limit };
  if (payments > 0) count.lastPaid = position;

  const draft = settledFor(member, rules, today);
  const earned = amountsFor(task, payments);
  if (rules.pools.size > 0) {
    const all = [...earned, ...boostsOfTask(rules, boostedOf(draft, rules), today, earned)];
    checkDraws(sum(all.map(({ asset, amount }) => (rules.pools.has(asset) ? amount : 0))), 'options.times');
  }
  payTask(draft, rules, today, earned, chance);
  updateLots(draft, rules, nowMs);

  if (latest && !isSamePeriod(count, latest))
    draft.keep(memo<'task'>(taskMemoName(id, latest), Object.assign({}, latest, { id })));
  draft.setTaskCount(id, count);
  draft.details = { ...draft.details, task: { id, times, payments, give: task.give, count } };
  return record('task', draft);
}
