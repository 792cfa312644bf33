import type { Decision } from '../decision.js';
import { Draft } from '../member/draft.js';
import { type Member, MemberCopy } from '../member/member.js';
import type { Rules } from '../program/compiled.js';
import { bookedDayAt } from '../program/source.js';
import { earnedNow, raised, stillAnswered } from './scores.js';
import { stillRevocable, withSent } from './sent-progress.js';

/** Whether a write has anything to do for the boards. */
export function hasScoring({ scores, sentProgress }: Member, { boards }: Rules): boolean {
  return boards.length > 0 || scores.length > 0 || sentProgress.length > 0;
}

/** The member that a decision leaves, with what its entries have earned and the `progress` that it has sent among their scores. */
export function scored(decision: Decision, next: Member, rules: Rules, nowMs: number, progress: number): Member {
  const { boards } = rules;
  const { earlier, day } = decision;
  const today = bookedDayAt({ rules }, nowMs);
  // The draft is this write's own. Any other member can be the stored one.
  const member: MemberCopy = next instanceof Draft ? next : new MemberCopy(next);
  let scores = stillAnswered(next.scores, boards, today);
  if (earlier) for (const step of earlier) scores = raised(scores, boards, step, today);
  member.scores = raised(scores, boards, decision, today, progress);

  let sent = next.sentProgress;
  if (progress > 0 && day !== undefined && boards.some(({ asset }) => asset === null)) {
    const { bookedDay, rulesVersion } = earnedNow(boards, today);
    sent = withSent(sent, [bookedDay, day, rulesVersion, progress]);
  }
  member.sentProgress = stillRevocable(sent, boards, today);
  return member;
}
