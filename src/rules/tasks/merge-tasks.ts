// A merge that keeps the guest's balances joins the two users' counts of tasks, in every period. It pays what the joined
// counts earn beyond the two, and takes back from the guest's payments what they earn less.

import { addAmounts, groupBy } from '../../plumbing/collections.js';
import type { EpochDay } from '../../time/days.js';
import type { Draft } from '../member/draft.js';
import type { Member } from '../member/member.js';
import { type Memos, memo, taskMemoName } from '../memos.js';
import type { Rules } from '../program/compiled.js';
import { Reclaim } from '../reversals/reclaim.js';
import { takeBackUntold } from '../reversals/reverse-task.js';
import type { MergedMemos } from '../reversals/reversible.js';
import { TaskPayment } from '../reversals/task-payment.js';
import type { PaidDays } from '../revokes/paid-days.js';
import type { Difference } from '../rewards/differences.js';
import { amountsFor } from './complete-task.js';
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

/** What is paid goes by today's rules, and what is taken back by those that paid the guest. */
function joined(ours: NamedCount, theirs: NamedCount, rules: Rules): NamedCount {
  const [done, paid] = [ours.done + theirs.done, ours.paid + theirs.paid];
  const task = rules.tasks.get(ours.id);
  const gain = task?.round === ours.round ? Math.min(gainOf(ours, theirs, task), paymentsEarned(done, task) - paid) : 0;
  const loss = Math.min(-gainOf(ours, theirs, theirs), paid - paymentsEarned(done, theirs), theirs.paid);
  return { ...ours, done, paid: gain > 0 ? paid + gain : paid - Math.max(0, loss) };
}

function isLater(count: TaskCount, other: TaskCount | undefined): boolean {
  return !other || (count.round - other.round || (count.until ?? 0) - (other.until ?? 0)) >= 0;
}

/** Passes on the guest's memos, so that their entries can be reversed through the account, and each only once. */
function bringMemos(draft: Draft, { own, guest, brought, displaced }: MergedMemos): void {
  for (const undone of guest.ofKind('undone')) draft.keep(undone);
  const guests = [...(own.get('guests') ?? []), ...(guest.get('guests') ?? []), ...(brought ? [brought] : [])];
  if (guests.length > 0) draft.keep(memo<'guests'>('guests', guests));
  if (displaced !== undefined) draft.keep(memo<'displaced'>('displaced', displaced));
}

/** The guest's balances must be in the draft already. Gives what is still to be paid. */
export function mergeTasks(
  draft: Draft,
  rules: Rules,
  guest: Member,
  { memos, paid, today }: { memos: MergedMemos; paid: PaidDays; today: EpochDay },
): Difference[] {
  bringMemos(draft, memos);
  const reclaim = new Reclaim(draft, { today, paid, displaced: memos.displaced });
  const ownCounts = allCounts(draft, memos.own);
  const guestEntries = groupBy(
    memos.guestEntries,
    ({ details }): string | undefined => details?.task && taskMemoName(details.task.id, details.task.count),
  );
  const gains = new Map<string, number>();

  for (const [name, theirs] of allCounts(guest, memos.guest)) {
    const ours = ownCounts.get(name);
    const { id, ...count } = ours ? joined(ours, theirs, rules) : theirs;
    let unearned = (ours?.paid ?? 0) + theirs.paid - count.paid;
    if (unearned < 0) addAmounts(gains, [[id, -unearned]]);
    for (const entry of unearned > 0 ? (guestEntries.get(name) ?? []) : []) {
      const payment = new TaskPayment(entry, memos.guest.undoneOf(entry));
      const taken = payment.takeBack(reclaim, unearned);
      if (taken > 0) payment.takeBackBoosts(reclaim);
      unearned -= taken;
    }
    takeBackUntold(reclaim, rules, { id, give: rules.tasks.get(id)?.give ?? {}, count }, unearned);

    const latest = draft.tasks.get(id);
    const past = isLater(count, latest) ? latest : count;
    if (past !== count) draft.setTaskCount(id, count);
    if (past) draft.keep(memo<'task'>(taskMemoName(id, past), { ...past, id }));
  }
  return [...rules.tasks.values()].flatMap((task) => amountsFor(task, gains.get(task.id) ?? 0));
}
