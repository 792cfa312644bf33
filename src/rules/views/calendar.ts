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
import { settledFor, settledNow } from '../streaks/freezes.js';
import { gapsIn } from '../streaks/gaps.js';
import { makeUpObstacle } from '../streaks/make-ups.js';
import { daysOfMask, type Mark, markedMask, markIn } from '../streaks/marks.js';
import type { Timeline } from '../streaks/timeline.js';
import { afterExpiry } from '../wallets/lots.js';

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

export function historyOf(member: Member, rules: Rules, nowMs: number, range: DayRange): History {
  const timeline = settledNow(member, rules, nowMs).timeline.whole;
  const days = timeline.within(range).countingDays;
  const runs = timeline.runs
    .map(({ from, to }) => fromMarkToMark(timeline, { from: later(from, range.from), to: earlier(to, range.to) }))
    .filter(({ from, to }) => from <= to)
    .map((cut) => ({ from: formatDay(cut.from), to: formatDay(cut.to), length: timeline.countIn(cut) }))
    .filter(({ length }) => length > 0);
  const first = days[0];
  const last = days.at(-1);
  return {
    count: days.length,
    firstDay: first === undefined ? null : formatDay(first),
    lastDay: last === undefined ? null : formatDay(last),
    runs,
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
