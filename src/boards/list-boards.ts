// Which boards a program has today, and for which periods each of them answers.

import { z } from 'zod';
import { dayText, object, text } from '../input/shapes.js';
import { limits } from '../plumbing/limits.js';
import { type AmountBoard, periodAround } from '../rules/boards/board-rule.js';
import { bookedDayAt, type Source, todayIn } from '../rules/program/source.js';
import { type DayRange, type EpochDay, FIRST_DAY, formatDay, later, monthAround, plus } from '../time/days.js';

export const boardInfoShape = object({
  /** The name by which `leaderboard` and `rank` take it. */
  id: text,
  /** What its scores count. */
  unit: z.enum(['days', 'weeks', 'place', 'asset', 'progress']),
  /** Null unless `unit` is `asset`. */
  asset: text.nullable(),
  /** When its scores start again. */
  per: z.enum(['day', 'week', 'month', 'total']),
  /** The present period, and then the earlier ones that it keeps. Empty if `per` is `total`. */
  periods: z.array(object({ from: dayText, to: dayText })),
});
/** A leaderboard that a program has. */
export interface BoardInfo extends z.infer<typeof boardInfoShape> {}

/** The period that holds today, and so many before it. */
function periodsBack(today: EpochDay, earlier: number, around: (day: EpochDay) => DayRange): BoardInfo['periods'] {
  const periods: BoardInfo['periods'] = [];
  for (let day = today; periods.length <= earlier && day >= FIRST_DAY; ) {
    const { from, to } = around(day);
    periods.push({ from: formatDay(later(from, FIRST_DAY)), to: formatDay(to) });
    day = plus(from, -1);
  }
  return periods;
}

function builtIn(id: string, unit: BoardInfo['unit']): BoardInfo {
  return { id, unit, asset: null, per: 'total', periods: [] };
}

function ofAmounts(board: AmountBoard, today: EpochDay): BoardInfo {
  const { id, asset, per } = board;
  const periods = per === 'total' ? [] : periodsBack(today, 1, (day) => periodAround(board, day));
  return { id, unit: asset === null ? 'progress' : 'asset', asset, per, periods };
}

export function boardsOf(source: Source, nowMs: number): BoardInfo[] {
  const { schedule, hasPlaces, boards } = source.rules;
  const today = todayIn(source, nowMs);
  const weeks = periodsBack(today, limits.earlierWeeks, (day) => schedule.weekAround(day));
  const all: BoardInfo[] = [
    builtIn('streak', 'days'),
    { ...builtIn('week', 'days'), per: 'week', periods: weeks },
    { ...builtIn('month', 'days'), per: 'month', periods: periodsBack(today, limits.listedEarlierMonths, monthAround) },
    builtIn('longest', 'days'),
    builtIn('total', 'days'),
  ];
  if (schedule.weekGoalOn(today) !== null) all.push(builtIn('week_streak', 'weeks'));
  const day = formatDay(today);
  if (hasPlaces) all.push({ ...builtIn('today', 'place'), per: 'day', periods: [{ from: day, to: day }] });
  return [...all, ...boards.map((board) => ofAmounts(board, bookedDayAt(source, nowMs)))];
}
