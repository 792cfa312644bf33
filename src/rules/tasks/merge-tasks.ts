// A merge that keeps the guest's balances joins the two users' counts of tasks, in every period. It pays what the joined
// counts earn beyond the two, and takes back from the guest's payments what they earn less.

import { getOrAdd, groupBy } from '../../plumbing/collections.js';
import { type EpochDay, NO_END } from '../../time/days.js';
import type { Draft } from '../member/draft.js';
import type { Member } from '../member/member.js';
import { type Memos, memo, mergePaymentsMemoName, taskMemoName } from '../memos.js';
import type { Rules } from '../program/compiled.js';
import { Reclaim } from '../reversals/reclaim.js';
import { takeBackUntold } from '../reversals/reverse-task.js';
import type { HeldEntry, MergedMemos } from '../reversals/reversible.js';
import { TaskPayment } from '../reversals/task-payment.js';
import type { PaidDays } from '../revokes/paid-days.js';
import type { TaskGain } from './merge-payments.js';
import { paymentsEarned, type TaskCount } from './task-count.js';

type NamedCount = TaskCount & { id: string };

/** By the name of its memo. The member's row is newer than a memo of the same period. */
export function allCounts({ tasks }: Member, memos: Memos): Map<string, NamedCount> {
  const counts = [
    ...memos.ofKind('task').map(({ value }) => value),
    ...[...tasks].map(([id, count]) => ({ ...count, id })),
  ];
  return new Map(counts.map((count) => [taskMemoName(count.id, count), count]));
}

/** How many more payments two counts earn together than apart. It is below zero where they earn fewer. */
function gainOf(ours: TaskCount, theirs: TaskCount, terms: Pick<TaskCount, 'every' | 'limit'>): number {
  const earned = (done: number): number => paymentsEarned(done, terms);
  return earned(ours.done + theirs.done) - earned(ours.done) - earned(theirs.done);
}

/**
 * How many payments the merge adds to a period or, below zero, takes from it. What it adds goes by today's rules, and what
 * it takes by those that paid the guest. The limit can have changed, so each stops at what the joined counts earn.
 */
function changeOfPaid(ours: NamedCount, theirs: NamedCount, rules: Rules): number {
  const [done, paid] = [ours.done + theirs.done, ours.paid + theirs.paid];
  const task = rules.tasks.get(ours.id);
  const gain = task?.round === ours.round ? Math.min(gainOf(ours, theirs, task), paymentsEarned(done, task) - paid) : 0;
  const loss = Math.min(-gainOf(ours, theirs, theirs), paid - paymentsEarned(done, theirs), theirs.paid);
  return gain > 0 ? gain : -Math.max(0, loss);
}

function isLater(count: TaskCount, other: TaskCount | undefined): boolean {
  return !other || (count.round - other.round || (count.until ?? 0) - (other.until ?? 0)) >= 0;
}

/** Passes on the guest's memos, so that their entries can be reversed through the account, and each only once. */
function bringMemos(draft: Draft, { own, guest, brought, displaced }: MergedMemos): void {
  for (const undone of guest.ofKind('undone')) draft.keep(undone);
  for (const { name, value } of guest.ofKind('merged'))
    draft.keep({ name, value: [...(own.get<'merged'>(name) ?? []), ...value] });
  const guests = [...(own.get('guests') ?? []), ...(guest.get('guests') ?? []), ...(brought ? [brought] : [])];
  if (guests.length > 0) draft.keep(memo<'guests'>('guests', guests));
  if (displaced !== undefined) draft.keep(memo<'displaced'>('displaced', displaced));
}

/** The member's row holds the later of the two periods, and a memo the other. */
function keepCount(draft: Draft, { id, ...count }: NamedCount): void {
  const latest = draft.tasks.get(id);
  const past = isLater(count, latest) ? latest : count;
  if (past !== count) draft.setTaskCount(id, count);
  if (past) draft.keep(memo<'task'>(taskMemoName(id, past), { ...past, id }));
}

/** What the guest was paid in a period, newest first. `entries` are theirs in that period. */
function paymentsOfGuest({ own, guest }: MergedMemos, count: NamedCount, entries: HeldEntry[]): TaskPayment[] {
  const name = mergePaymentsMemoName(count.id, count);
  return TaskPayment.newestFirst([
    ...TaskPayment.ofMerges(name, guest.get<'merged'>(name) ?? [], own.get<'merged'>(name)),
    ...entries.map((entry) => TaskPayment.ofEntry(entry, guest)),
  ]);
}

function takeBack(reclaim: Reclaim, rules: Rules, count: NamedCount, payments: TaskPayment[], loss: number): void {
  let unearned = loss;
  for (const payment of payments) {
    const taken = payment.takeBack(reclaim, unearned);
    if (taken > 0) payment.takeBackBoosts(reclaim);
    unearned -= taken;
  }
  // Nothing tells under which rules these were paid. At worst the guest's scores, which they come off, go down to 0.
  takeBackUntold(reclaim, rules, { id: count.id, give: rules.tasks.get(count.id)?.give ?? {}, count }, unearned, {
    bookedDay: NO_END,
    rulesVersion: Infinity,
  });
}

/** The guest's balances must be in the draft already. Gives what is still to be paid, in the order of the rules. */
export function mergeTasks(
  draft: Draft,
  rules: Rules,
  guest: Member,
  { memos, paid, today }: { memos: MergedMemos; paid: PaidDays; today: EpochDay },
): TaskGain[] {
  bringMemos(draft, memos);
  const reclaim = new Reclaim(draft, rules.boards, { today, paid, displaced: memos.displaced });
  const ownCounts = allCounts(draft, memos.own);
  const guestEntries = groupBy(
    memos.guestEntries,
    ({ details }): string | undefined => details?.task && taskMemoName(details.task.id, details.task.count),
  );
  const gains = new Map<string, TaskCount[]>();

  const oldestFirst = [...allCounts(guest, memos.guest)].sort(([, a], [, b]) => (a.until ?? 0) - (b.until ?? 0));
  for (const [name, theirs] of oldestFirst) {
    const ours = ownCounts.get(name) ?? { ...theirs, done: 0, paid: 0 };
    const change = changeOfPaid(ours, theirs, rules);
    const count = { ...ours, done: ours.done + theirs.done, paid: ours.paid + theirs.paid + change };
    keepCount(draft, count);
    if (change > 0) getOrAdd(gains, count.id, () => []).push(count);
    if (change < 0) {
      const payments = paymentsOfGuest(memos, count, guestEntries.get(name) ?? []);
      takeBack(reclaim, rules, { ...count, lastPaid: theirs.lastPaid }, payments, -change);
    }
  }
  return [...rules.tasks.values()].map((task) => ({ task, periods: gains.get(task.id) ?? [] }));
}
