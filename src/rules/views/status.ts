import { type EpochDay, formatDay, monthOf, plus } from '../../time/days.js';
import { placeOn } from '../boards/scores.js';
import { earn } from '../check-in.js';
import { goalOn } from '../goals/progress.js';
import { isHidden } from '../member/flags.js';
import { type Member, todayOf } from '../member/member.js';
import { isRunning, type Rules } from '../program/compiled.js';
import { type Debt, type Reward, rewardsIn, type Status } from '../results.js';
import { readAsSettled, settledFor } from '../streaks/freezes.js';
import { makeUpsLeft } from '../streaks/make-ups.js';
import { counts } from '../streaks/marks.js';
import { streakOn, weekDaysOn, weekStreakOn } from '../streaks/streak.js';
import type { Timeline } from '../streaks/timeline.js';
import { afterExpiry } from '../wallets/lots.js';
import { cyclesOf } from './cycles.js';
import { guaranteesOf, levelOf, tasksOf } from './points.js';

/** What a check-in on `day` would pay. */
function rewardsOn(member: Member, rules: Rules, day: EpochDay): Reward[] {
  if (!isRunning(rules, day) || counts(member.timeline.markOn(day))) return [];
  const draft = settledFor(member, rules, day);
  earn(draft, rules, day, null);
  return rewardsIn(draft.changes);
}

function debtsOf({ debts, overpaid }: Member): Debt[] {
  if (debts.size + overpaid.size === 0) return [];
  const ofAnyCredit = [...debts.keys()].sort().map((asset) => ({ rule: null, asset, amount: debts.get(asset) ?? 0 }));
  const ofRules = [...overpaid.keys()].sort().map((key) => {
    const [rule = '', asset = ''] = key.split(' ');
    return { rule, asset, amount: overpaid.get(key) ?? 0 };
  });
  return [...ofAnyCredit, ...ofRules];
}

function weekOf(timeline: Timeline, { schedule, ends }: Rules, today: EpochDay): Status['week'] {
  const goal = schedule.weekGoalOn(today);
  if (goal === null) return null;
  return {
    goal,
    done: weekDaysOn(timeline, today),
    streak: weekStreakOn(timeline, today, ends),
    longest: timeline.longestInWeeks,
  };
}

export function statusOf(user: string, member: Member, rules: Rules, nowMs: number): Status {
  const { day: today, nextDayAt } = todayOf(member, rules, nowMs);
  const settled = readAsSettled(afterExpiry(member, rules, nowMs) ?? member, rules, today);
  const { timeline } = settled;
  const { lastDay } = timeline;
  const checkedInToday = counts(timeline.markOn(today));
  const streak = streakOn(timeline, today, rules.ends);
  const nextRewards = rewardsOn(settled, rules, checkedInToday ? plus(today, 1) : today);
  const balances: Status['balances'] = {};
  settled.balances.forEach((amount, asset) => {
    balances[asset] = amount;
  });
  return {
    user,
    today: formatDay(today),
    timeZone: member.timeZone ?? rules.timeZone,
    nextDayAt,
    checkedInToday,
    place: rules.hasPlaces ? placeOn(member, today) : null,
    streak,
    longestStreak: timeline.longest,
    totalDays: timeline.total,
    monthDays: timeline.countInMonth(monthOf(today)),
    lastDay: lastDay === null ? null : formatDay(lastDay),
    balances,
    expiring: settled.lots.map(({ asset, amount, lastDay }) => ({ asset, amount, lastDay: formatDay(lastDay) })),
    overpaid: debtsOf(settled),
    nextRewards,
    cycles: cyclesOf(settled, rules, today, nextRewards),
    makeUp: rules.makeUp && { cost: { ...rules.makeUp.cost }, left: makeUpsLeft(settled, rules, today) },
    goal: goalOn(member, rules, today),
    week: weekOf(timeline, rules, today),
    tasks: tasksOf(member, rules, today),
    level: levelOf(settled, rules),
    guarantees: guaranteesOf(member, rules),
    hidden: isHidden(member.flags),
    blocked: member.flags.blocked,
  };
}
