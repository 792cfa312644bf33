// Progress makes no ledger entry, so a member keeps what the boards have counted of it for as long as a revoke can take that back.

import { limits } from '../../plumbing/limits.js';
import { type EpochDay, earlier, NO_END, plus } from '../../time/days.js';
import type { Draft } from '../member/draft.js';
import type { SentProgress } from '../member/member.js';
import { type AmountBoard, firstPeriodOf, periodAround } from './board-rule.js';
import { lowered } from './scores.js';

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
export function stillRevocable(
  sent: readonly SentProgress[],
  boards: readonly AmountBoard[],
  today: EpochDay,
): readonly SentProgress[] {
  const [oldest] = sent;
  if (!oldest) return sent;
  const first = firstDayKept(boards, today);
  if (oldest.bookedDay >= first && sent.length <= limits.sentProgressRecords) return sent;
  return sent.filter(({ bookedDay }) => bookedDay >= first).slice(-limits.sentProgressRecords);
}

export function withSent(sent: readonly SentProgress[], added: SentProgress): readonly SentProgress[] {
  const index = sent.findLastIndex(
    ({ day, bookedDay, rulesVersion }) =>
      day === added.day && bookedDay === added.bookedDay && rulesVersion === added.rulesVersion,
  );
  if (index < 0) return sent.toSpliced(sent.findLastIndex((one) => one.bookedDay <= added.bookedDay) + 1, 0, added);
  return sent.with(index, { ...added, amount: Math.min(limits.score, added.amount + (sent[index]?.amount ?? 0)) });
}

/** Takes all that was sent for a day off the boards that counted it. */
export function takeBackProgress(draft: Draft, boards: readonly AmountBoard[], day: EpochDay, today: EpochDay): void {
  for (const sent of stillRevocable(draft.sentProgress, boards, today))
    if (sent.day === day) draft.scores = lowered(draft.scores, boards, null, sent.amount, sent);
  draft.sentProgress = draft.sentProgress.filter((sent) => sent.day !== day);
}
