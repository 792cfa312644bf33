// Progress makes no ledger entry, so a member keeps what the boards have counted of it for as long as a revoke can take that back.

import { limits } from '../../plumbing/limits.js';
import { type EpochDay, earlier, NO_END, plus } from '../../time/days.js';
import type { Draft } from '../member/draft.js';
import type { Member } from '../member/member.js';
import { type AmountBoard, firstPeriodOf, periodAround } from './board-rule.js';
import { lowered } from './scores.js';

/** Progress for one day, which the boards counted on `bookedDay` if they are no newer than `rulesVersion`. */
type Sent = [bookedDay: EpochDay, day: EpochDay, rulesVersion: number, amount: number];
type SentProgress = Member['sentProgress'];

/** How many numbers a `Sent` has. */
export const SENT_WIDTH = 4;

function listed(all: SentProgress): Sent[] {
  const starts = Array.from({ length: all.length / SENT_WIDTH }, (_, index) => index * SENT_WIDTH);
  return starts.map((at) => all.slice(at, at + SENT_WIDTH) as Sent);
}

/** The first booked day whose progress a revoke still takes off any of the boards. */
function firstDayKept(boards: readonly AmountBoard[], today: EpochDay): EpochDay {
  let first = NO_END;
  for (const board of boards) {
    if (board.asset !== null) continue;
    const isTotal = board.per === 'total';
    const own = isTotal ? plus(today, -limits.recentScoreDays) : periodAround(board, firstPeriodOf(board, today)).from;
    first = earlier(first, own);
  }
  return first;
}

/** Without what no revoke can take off a board any more. */
export function stillRevocable(all: SentProgress, boards: readonly AmountBoard[], today: EpochDay): SentProgress {
  if (all.length === 0) return all;
  const first = firstDayKept(boards, today);
  let at = Math.max(0, all.length - limits.sentProgressRecords * SENT_WIDTH);
  while (at < all.length && (all[at] as number) < first) at += SENT_WIDTH;
  return at === 0 ? all : all.slice(at);
}

export function withSent(all: SentProgress, added: Sent): SentProgress {
  const [bookedDay, day, rulesVersion, amount] = added;
  // `with` and `toSpliced` are many times slower than `slice` and `concat` on the kind of array that decoding makes.
  let at = all.length - SENT_WIDTH;
  for (; at >= 0 && (all[at] as number) >= bookedDay; at -= SENT_WIDTH) {
    if (all[at] !== bookedDay || all[at + 1] !== day || all[at + 2] !== rulesVersion) continue;
    const sums = all.slice();
    sums[at + 3] = Math.min(limits.score, (all[at + 3] as number) + amount);
    return sums;
  }
  const next = at + SENT_WIDTH;
  return next === all.length ? all.concat(added) : all.slice(0, next).concat(added, all.slice(next));
}

export function joinedSent(own: SentProgress, guest: SentProgress): SentProgress {
  return listed(guest).reduce(withSent, own);
}

/** Takes all that was sent for a day off the boards that counted it. */
export function takeBackProgress(
  draft: Draft,
  boards: readonly AmountBoard[],
  revoked: EpochDay,
  today: EpochDay,
): void {
  const all = listed(stillRevocable(draft.sentProgress, boards, today));
  for (const [bookedDay, day, rulesVersion, amount] of all)
    if (day === revoked) draft.scores = lowered(draft.scores, boards, null, amount, { bookedDay, rulesVersion });
  draft.sentProgress = all.filter(([, day]) => day !== revoked).flat();
}
