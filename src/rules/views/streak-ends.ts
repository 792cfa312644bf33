// When streaks end, for the subscribers who want to hear of it. A streak ends with the first day that has no mark
// and is no rest day.

import { type EpochDay, earlier, NO_START, plus } from '../../time/days.js';
import { FOREVER } from '../boards/board-rule.js';
import type { Member } from '../member/member.js';
import { isRunning, type Rules } from '../program/compiled.js';
import { settle, settledFor } from '../streaks/freezes.js';

/** A streak that has ended. */
export interface LostStreak {
  length: number;
  /** Its last day that counts. */
  lastDay: EpochDay;
  /** The day that ended it. */
  missed: EpochDay;
}

/** The streak on a day, and the day that will end it if the user does nothing. Null if there is none, or it cannot end. */
export function livingStreak(member: Member, rules: Rules, today: EpochDay): Omit<LostStreak, 'lastDay'> | null {
  const draft = settledFor(member, rules, today);
  settle(draft, earlier(rules.ends, FOREVER));
  const run = draft.timeline.runHolding(today) ?? draft.timeline.runHolding(plus(today, -1));
  return run?.length && run.to < rules.ends ? { length: run.length, missed: plus(run.to, 1) } : null;
}

/** The streaks that ended on a day from `since` to yesterday, oldest first. */
export function lostStreaks(member: Member, rules: Rules, since: EpochDay, today: EpochDay): LostStreak[] {
  const { timeline } = settledFor(member, rules, today);
  // The result is not used. The call has the older months loaded if `since` lies in them, which `runs` would not.
  timeline.runHolding(plus(since, -1));
  return timeline.runs.flatMap(({ to, length }) => {
    const missed = plus(to, 1);
    if (length === 0 || missed < since || missed >= today || !isRunning(rules, missed)) return [];
    return { length, lastDay: timeline.within({ from: NO_START, to }).lastDay as EpochDay, missed };
  });
}
