// Who should be reminded to come today.

import { daysIn, type EpochDay, plus } from '../../time/days.js';
import { type Member, todayOf } from '../member/member.js';
import { isRunning, type Rules } from '../program/compiled.js';
import { settle, settledFor } from '../streaks/freezes.js';
import { streakOn, weekStreakOn } from '../streaks/streak.js';

export const STREAK_UNITS = ['day', 'week'] as const;
export type StreakUnit = (typeof STREAK_UNITS)[number];

export interface Risk {
  /** A user is at risk only if their day ends within this time. */
  withinMs: number;
  minStreak: number;
  /** Default: `week` in a week that has a goal. */
  of?: StreakUnit;
}

/** The daily streak that would end, or use a freeze, if the user missed today. 0 if there is none. */
function daysAtStake(member: Member, rules: Rules, today: EpochDay): number {
  const { timeline } = settledFor(member, rules, today);
  return rules.schedule.isRest(today) || timeline.markOn(today) ? 0 : streakOn(timeline, today, rules.ends);
}

/** The weekly streak that only a check-in today can still save, or 0. */
function weeksAtStake(member: Member, rules: Rules, today: EpochDay): number {
  const [goal, week] = [rules.schedule.weekGoalOn(today), rules.schedule.weekAround(today)];
  // A campaign's last week ends no streak.
  if (goal === null || week.to >= rules.ends) return 0;
  // A freeze that would cover today holds the week as well as a check-in does.
  const draft = settledFor(member, rules, today);
  settle(draft, today);
  const { timeline } = draft;
  if (timeline.markOn(today)) return 0;
  const marked = daysIn({ from: week.from, to: plus(today, -1) }).filter((day) => timeline.markOn(day)).length;
  const daysLeft = week.to - today + 1;
  return marked + daysLeft === goal ? weekStreakOn(timeline, today, rules.ends) : 0;
}

export function isAtRisk(member: Member, rules: Rules, nowMs: number, { withinMs, minStreak, of }: Risk): boolean {
  const { day: today, nextDayAtMs } = todayOf(member, rules, nowMs);
  if (member.flags.blocked || nextDayAtMs - nowMs > withinMs || !isRunning(rules, today)) return false;
  const isWeekly = of ? of === 'week' : rules.schedule.weekGoalOn(today) !== null;
  return (isWeekly ? weeksAtStake : daysAtStake)(member, rules, today) >= minStreak;
}
