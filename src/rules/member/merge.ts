// Merging a guest into an account, in one source. The account ends up paid what the days of both earn together.

import { addAmounts } from '../../plumbing/collections.js';
import { invalid } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import type { EpochDay } from '../../time/days.js';
import { FREEZES } from '../assets.js';
import { earnedNow, joinedScores } from '../boards/scores.js';
import { joinedSent } from '../boards/sent-progress.js';
import { type Decision, record } from '../decision.js';
import { progressWith } from '../goals/progress.js';
import type { Chance } from '../pools/draw.js';
import type { Rules } from '../program/compiled.js';
import { bookedDayAt } from '../program/source.js';
import type { MergedMemos } from '../reversals/reversible.js';
import type { PaidDays } from '../revokes/paid-days.js';
import { takeBackPaidTwice } from '../revokes/paid-twice.js';
import { TakeBack } from '../revokes/take-back.js';
import { gainOfMerging, type MergedHistories } from '../rewards/differences.js';
import { payDifferences } from '../rewards/pay.js';
import { release, settledNow } from '../streaks/freezes.js';
import { daysOfMask, emptyMonth, joinMarks, markedMask } from '../streaks/marks.js';
import { Timeline } from '../streaks/timeline.js';
import { amountsFor } from '../tasks/complete-task.js';
import { keepMergePayments } from '../tasks/merge-payments.js';
import { mergeTasks } from '../tasks/merge-tasks.js';
import { updateLots, walletDayOf, withCredit } from '../wallets/lots.js';
import type { Draft } from './draft.js';
import { balanceOf, type HeldScore, type Member, newMember } from './member.js';

/** What a guest brings to the account that they are merged into. */
interface MergedGuest {
  /** With their freezes settled, and without what has expired. */
  guest: Member;
  /** How the guest's days were paid. Null if their balances are dropped. */
  paid: PaidDays | null;
  memos: MergedMemos | undefined;
}

export function hasAnything(member: Member): boolean {
  const { timeline, balances, overpaid, debts, makeUps, wins, sinceWin, tasks, progress, scores, timeZone, goal } =
    member;
  const holdsAny = [balances, overpaid, debts, makeUps, wins, sinceWin, tasks, progress].some(({ size }) => size > 0);
  return holdsAny || scores.length > 0 || timeline.whole.months.length > 0 || timeZone !== null || goal !== null;
}

export function joinTimelines(own: Timeline, guest: Timeline): Timeline {
  const months = new Map(own.whole.months.map((marks) => [marks.month, marks]));
  for (const marks of guest.whole.months)
    months.set(marks.month, joinMarks(months.get(marks.month) ?? emptyMonth(marks.month), marks));
  return new Timeline(
    [...months.values()].sort((a, b) => a.month - b.month),
    null,
    own.schedule,
  );
}

/**
 * Leaves the guest as a user who never came. Only the list of assets that had an opening balance is kept, because a
 * repeated import would otherwise pay those again.
 */
export function mergeOut(guest: Member, rules: Rules, nowMs: number): Decision {
  const draft = settledNow(guest, rules, nowMs);
  for (const asset of [...draft.balances.keys()].sort()) draft.debit(asset, Infinity);
  draft.details = { mergedOut: true };
  const { flags, opened, clockChanges } = draft;
  return { ...record('merge', draft), next: { ...newMember, flags, opened, clockChanges } };
}

/**
 * The days that are frozen for one user and marked for the other, whose freezes are therefore released. Those of the
 * guest are released only if the account takes over the guest's balances.
 */
function daysNoLongerFrozen(own: Timeline, guest: Timeline, keepsBalances: boolean): EpochDay[] {
  return guest.months.flatMap((theirs) => {
    const ours = own.monthMarks(theirs.month);
    const filledByGuest = ours.frozen & markedMask(theirs) & ~theirs.frozen;
    return daysOfMask(theirs.month, filledByGuest | (keepsBalances ? theirs.frozen & markedMask(ours) : 0));
  });
}

/** Credits one of the guest's balances to the account, and gives how much of it fitted. */
function bring(draft: Draft, asset: string, amount: number): number {
  if (asset !== FREEZES && amount > draft.roomFor(asset))
    throw invalid(`Together the two users hold more than ${limits.balance} ${asset}. Spend some before the merge.`);
  const brought = draft.credit(asset, amount);
  if (brought > 0) draft.note('brought', [asset, brought]);
  return brought;
}

/** Adds the guest's balances and debts, less what both users were paid for. */
function addBalances(
  draft: Draft,
  boards: Rules['boards'],
  guest: Member,
  paid: PaidDays,
  histories: MergedHistories,
  bookedDay: EpochDay,
): void {
  const payee = { paid, history: guest.timeline, boards, othersOverpaid: draft.overpaid, mostOwed: () => Infinity };
  draft.overpaid = addAmounts(new Map(draft.overpaid), guest.overpaid);
  for (const [asset, amount] of guest.debts) draft.addDebt(asset, amount);
  for (const asset of [...guest.balances.keys()].filter((name) => name !== FREEZES).sort())
    bring(draft, asset, balanceOf(guest, asset));
  draft.lots = guest.lots.reduce(withCredit, draft.lots);
  const freezes = balanceOf(guest, FREEZES);
  const fitted = bring(draft, FREEZES, freezes);
  const inherited = takeBackPaidTwice(new TakeBack(draft, payee), paid, histories);
  paid.summary.earnings.keepFor(boards, bookedDay);
  draft.details = { ...draft.details, mergedIn: paid.summary.stored, inherited };
  // A freeze that was taken back makes room for one that did not fit.
  bring(draft, FREEZES, freezes - fitted);
}

/** A guest whose balances are dropped still brings their days, and with them their progress and their place. */
function scoresBrought({ scores }: Member, { boards }: Rules, keepsBalances: boolean): readonly HeldScore[] {
  if (keepsBalances) return scores;
  return scores.filter(({ board }) => !boards.some(({ number, asset }) => number === board && asset !== null));
}

export function mergeIn(
  member: Member,
  rules: Rules,
  nowMs: number,
  { guest, paid, memos }: MergedGuest,
  chance: Chance | null,
): Decision {
  const draft = settledNow(member, rules, nowMs);
  const own = draft.timeline;
  draft.timeline = joinTimelines(own, guest.timeline);
  for (const day of daysNoLongerFrozen(own, guest.timeline, paid !== null)) release(draft, rules, day);
  draft.makeUps = addAmounts(new Map(draft.makeUps), guest.makeUps);
  draft.wins = addAmounts(new Map(draft.wins), guest.wins);
  draft.progress = progressWith(draft, guest.progress, rules, nowMs);
  draft.sentProgress = joinedSent(draft.sentProgress, guest.sentProgress);
  // What the merge takes back was paid to the guest, so it comes off their scores before those join the account's.
  draft.scores = scoresBrought(guest, rules, paid !== null);

  const histories = { own, guest: guest.timeline, joined: draft.timeline };
  if (paid) draft.sinceWin = addAmounts(new Map(draft.sinceWin), guest.sinceWin);
  const bookedDay = bookedDayAt({ rules }, nowMs);
  if (paid) addBalances(draft, rules.boards, guest, paid, histories, bookedDay);
  const today = walletDayOf(draft, rules, nowMs);
  const taskGains = paid && memos ? mergeTasks(draft, rules, guest, { memos, paid, today }) : [];
  draft.scores = joinedScores(member.scores, draft.scores);
  const from = draft.changes.length;
  const gains = gainOfMerging(rules, histories).filter(({ amount }) => amount > 0);
  const ofTasks = taskGains.flatMap(({ task, periods }) => amountsFor(task, periods.length));
  payDifferences(draft, rules, [...gains, ...ofTasks], chance);
  updateLots(draft, rules, nowMs, { from });
  const when = { atMs: nowMs, ...(rules.boards.length > 0 && earnedNow(rules.boards, bookedDay)) };
  if (memos) keepMergePayments(draft, taskGains, [memos.own, memos.guest], when);
  return record('merge', draft);
}
