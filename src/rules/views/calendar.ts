import {
  type DayRange,
  daysIn,
  type EpochDay,
  type EpochMonth,
  earlier,
  firstDayOf,
  formatDay,
  formatMonth,
  lastDayOf,
  later,
  monthOf,
  plus,
} from '../../time/days.js';
import { type Member, todayOf } from '../member/member.js';
import { isRunning, type Rules } from '../program/compiled.js';
import type { Calendar, CalendarDay, History } from '../results.js';
import { excusedFrom } from '../streaks/excuses.js';
import { settledFor, settledNow } from '../streaks/freezes.js';
import { gapsIn } from '../streaks/gaps.js';
import { makeUpObstacle } from '../streaks/make-ups.js';
import { daysOfMask, type Mark, markedMask, markIn } from '../streaks/marks.js';
import type { Timeline } from '../streaks/timeline.js';
import { afterExpiry } from '../wallets/lots.js';
import type { StreakUnit } from './risk.js';

function unmarked(rules: Rules, day: EpochDay, today: EpochDay): CalendarDay['mark'] {
  if (!isRunning(rules, day)) return 'off';
  if (rules.schedule.isRest(day)) return 'rest';
  if (day === today) return 'open';
  return day < today ? 'missed' : 'future';
}

/** Without `asked`, the user's present month. */
export function calendarOf(member: Member, rules: Rules, nowMs: number, asked?: EpochMonth): Calendar {
  const today = todayOf(member, rules, nowMs).day;
  const month = asked ?? monthOf(today);
  const settled = settledFor(afterExpiry(member, rules, nowMs) ?? member, rules, today);
  const range = { from: firstDayOf(month), to: lastDayOf(month) };
  return {
    month: formatMonth(month),
    count: settled.timeline.countInMonth(month),
    days: daysIn(range).map((day) => ({
      day: formatDay(day),
      mark: settled.timeline.markOn(day) ?? unmarked(rules, day, today),
      canMakeUp: makeUpObstacle(settled, rules, day, today) === null,
    })),
    gaps: gapsIn(settled, rules, range, today),
  };
}

/** A run without the rest days at its two ends. */
function fromMarkToMark(timeline: Timeline, run: DayRange): DayRange {
  let { from, to } = run;
  while (from <= to && !timeline.markOn(from)) from = plus(from, 1);
  while (from <= to && !timeline.markOn(to)) to = plus(to, -1);
  return { from, to };
}

function dayRunsIn(timeline: Timeline, range: DayRange): History['runs'] {
  return timeline.runs
    .map(({ from, to }) => fromMarkToMark(timeline, { from: later(from, range.from), to: earlier(to, range.to) }))
    .filter(({ from, to }) => from <= to)
    .map((cut) => ({ from: formatDay(cut.from), to: formatDay(cut.to), length: timeline.countIn(cut) }))
    .filter(({ length }) => length > 0);
}

/** A week breaks a run once it is over. After a campaign, the weekly streak stays as on its last day. */
function weekRunsIn(timeline: Timeline, { schedule, ends }: Rules, today: EpochDay, range: DayRange): History['runs'] {
  return timeline.weekRuns
    .filter(({ from, to, length }) => length > 0 && from <= range.to && to >= range.from)
    .map(({ from, to, length }) => {
      const run = { from: formatDay(from), to: formatDay(to), length };
      const next = schedule.weekAround(plus(to, 1));
      if (next.to >= earlier(today, ends)) return run;
      const marked = daysIn(next).filter((day) => timeline.markOn(day)).length;
      const goal = schedule.weekGoalOn(next.from);
      return { ...run, brokenBy: { from: formatDay(next.from), to: formatDay(next.to), marked, goal } };
    });
}

export function historyOf(member: Member, rules: Rules, nowMs: number, range: DayRange, unit: StreakUnit): History {
  const today = todayOf(member, rules, nowMs).day;
  const timeline = settledNow(member, rules, nowMs).timeline.whole;
  const days = timeline.within(range).countingDays;
  const lastExcused = excusedFrom(timeline, today).at(-1);
  const first = days[0];
  const last = days.at(-1);
  return {
    count: days.length,
    firstDay: first === undefined ? null : formatDay(first),
    lastDay: last === undefined ? null : formatDay(last),
    runs: unit === 'week' ? weekRunsIn(timeline, rules, today, range) : dayRunsIn(timeline, range),
    ...(lastExcused !== undefined && { excusedThrough: formatDay(lastExcused) }),
  };
}

/** Every marked day, oldest first, with the freezes that the user's next write will store. */
export function markedDaysOf(member: Member, rules: Rules, nowMs: number): { day: string; mark: Mark }[] {
  const { months } = settledNow(member, rules, nowMs).timeline.whole;
  return months.flatMap((marks) =>
    daysOfMask(marks.month, markedMask(marks)).map((day) => ({
      day: formatDay(day),
      mark: markIn(marks, day) as Mark,
    })),
  );
}
