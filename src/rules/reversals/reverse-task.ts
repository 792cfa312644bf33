// Reversing a task lowers `done` in the entry's own period, and takes back the payments that are no longer earned. Those
// need not be the entry's own: without the first lesson of five, the fifth has not earned its prize.

import { earlier, FIRST_DAY } from '../../time/days.js';
import type { Member } from '../member/member.js';
import { type Memos, memo, mergePaymentsMemoName, taskMemoName } from '../memos.js';
import type { DoneTask, EarnedAt } from '../payment-details.js';
import type { Rules } from '../program/compiled.js';
import type { Refusal } from '../results.js';
import { amountsFor } from '../tasks/complete-task.js';
import { isSamePeriod, lowered, type TaskCount } from '../tasks/task-count.js';
import type { Reclaim } from './reclaim.js';
import type { HeldEntry, Reversible } from './reversible.js';
import { TaskPayment } from './task-payment.js';

/** The counts of the period in which a task was done, as they are now. */
export function countOf(member: Member, memos: Memos, { id, count }: DoneTask): TaskCount {
  const latest = member.tasks.get(id);
  return (isSamePeriod(count, latest) ? latest : memos.get<'task'>(taskMemoName(id, count))) ?? count;
}

/** How many payments of other entries a reversal of this one will take back. */
export function paymentsBeyond(member: Member, entry: HeldEntry, memos: Memos, times: number | undefined): number {
  const own = TaskPayment.ofEntry(entry, memos);
  const count = countOf(member, memos, own.task);
  return count.paid - lowered(count, Math.min(times ?? Infinity, own.timesLeft)).paid - own.paymentsLeft;
}

/** Whether an entry paid in the same period of the same task. */
export function paysIn({ details }: HeldEntry, id: string, count: TaskCount): boolean {
  const task = details?.task;
  return task?.id === id && task.payments > 0 && isSamePeriod(count, task.count);
}

/**
 * For payments whose entries are gone. Prizes that nothing tells any more are withheld from the task's next draws. For the
 * boards, they were made with the latest payment that the count knows of, and no later than `latest`.
 */
export function takeBackUntold(
  reclaim: Reclaim,
  { pools, expiry }: Rules,
  task: Pick<DoneTask, 'id' | 'give' | 'count'>,
  payments: number,
  latest: EarnedAt,
): void {
  const { until, lastPaid } = task.count;
  const bookedDay = earlier(lastPaid?.[1] ?? until ?? FIRST_DAY, latest.bookedDay ?? FIRST_DAY);
  for (const { rule, asset, amount } of amountsFor(task, payments)) {
    if (pools.has(asset)) reclaim.draft.addOverpaid(rule, asset, amount);
    else reclaim.take(asset, amount, until === null ? null : (expiry.get(asset)?.(until) ?? null), { rule });
    reclaim.lowerScores(asset, amount, { bookedDay, rulesVersion: latest.rulesVersion });
  }
}

export function reverseTask(
  reclaim: Reclaim,
  rules: Rules,
  { entry, otherPayments, memos }: Reversible,
  wanted: number | undefined,
): Refusal | null {
  const { draft } = reclaim;
  const own = TaskPayment.ofEntry(entry, memos);
  const times = wanted ?? own.timesLeft;
  if (times > own.timesLeft) return 'exceeds_entry';
  const { id, give } = own.task;
  const before = countOf(draft, memos, own.task);
  const count = lowered(before, times);

  const ofMerges = mergePaymentsMemoName(id, count);
  const others = TaskPayment.newestFirst([
    ...TaskPayment.ofMerges(ofMerges, memos.get<'merged'>(ofMerges) ?? []),
    ...otherPayments.map((other) => TaskPayment.ofEntry(other, memos)),
  ]);
  let unearned = before.paid - count.paid;
  for (const payment of [own, ...others]) unearned -= payment.takeBack(reclaim, unearned, give);
  takeBackUntold(reclaim, rules, own.task, unearned, entry);
  own.reverseTimes(reclaim, times);

  if (isSamePeriod(count, draft.tasks.get(id))) draft.setTaskCount(id, count);
  else draft.keep(memo<'task'>(taskMemoName(id, count), { ...count, id }));
  draft.details = { ...draft.details, undoneTask: { id, times } };
  return null;
}
