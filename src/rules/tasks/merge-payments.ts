// A merge can pay for a task: three lessons of the guest and two of the account make five. A later reversal must take back
// just that payment, with its last days and its prizes. The merge's entry has only the sum of all periods, so each payment
// is kept in a memo of its period, in the shape of an entry that made it alone.

import type { Draft } from '../member/draft.js';
import { type Memos, memo, mergePaymentsMemoName } from '../memos.js';
import type { Adjustment, Draw, EarnedAt } from '../payment-details.js';
import type { Change } from '../results.js';
import { drawsIn, type PaidEntry, partsOf } from '../revokes/day-payment.js';
import type { FiledEntry } from '../revokes/paid-days.js';
import { amountsFor } from './complete-task.js';
import type { TaskCount } from './task-count.js';
import type { Task } from './task-rule.js';

/** The periods in which a merge pays for a task, oldest first. Two counts never earn more than one payment by being joined. */
export interface TaskGain {
  task: Task;
  periods: TaskCount[];
}

/** It has no place of its own in the ledger. */
export function asEntry(payment: Pick<FiledEntry, 'atMs' | 'changes' | 'details'> & EarnedAt): FiledEntry {
  return {
    ...payment,
    kind: 'merge',
    day: null,
    source: 0,
    link: { version: 0 },
    rulesVersion: payment.rulesVersion ?? null,
  };
}

/** The part of all that a merge has `paid` which belongs to a task's payment with this index. */
function paymentIn(paid: PaidEntry, task: Task, index: number) {
  const [changes, adjustments, draws]: [Change[], Adjustment[], Draw[]] = [[], [], []];
  for (const { rule, asset, amount } of amountsFor(task, 1)) {
    const before = partsOf(paid, { rule, asset, amount: amount * index });
    const after = partsOf(paid, { rule, asset, amount: amount * (index + 1) });
    const drawn = drawsIn(paid, rule, asset);
    if (drawn.length > 0) draws.push(...drawn.slice(before.received, after.received));
    else changes.push({ rule, asset, amount: after.received - before.received });
    adjustments.push({ rule, asset, cut: after.cut - before.cut, withheld: after.withheld - before.withheld });
  }
  return { changes, adjustments, draws };
}

/** For a draft that has been paid the gains. `memos` are those of both users, whose earlier merges may have paid too. */
export function keepMergePayments(
  draft: Draft,
  gains: TaskGain[],
  memos: readonly Memos[],
  when: EarnedAt & { atMs: number },
): void {
  const paid = { entry: asEntry({ ...when, changes: [], details: draft.details }), drawsUndone: () => 0 };
  for (const { task, periods } of gains) {
    for (const [index, count] of periods.entries()) {
      const { changes, ...details } = paymentIn(paid, task, index);
      const done = { id: task.id, times: 0, payments: 1, give: task.give, count };
      const payment = { ...when, changes, details: { ...details, lastDays: draft.details?.lastDays, task: done } };
      const name = mergePaymentsMemoName(task.id, count);
      draft.keep(memo<'merged'>(name, [payment, ...memos.flatMap((some) => some.get<'merged'>(name) ?? [])]));
    }
  }
}
