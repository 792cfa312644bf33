// A gap is the missed days that part one run from the next, or from today. Rest days among them are no part of it.
import { limits } from '../../plumbing/limits.js';
import { type DayRange, type EpochDay, earlier, formatDay, later, plus } from '../../time/days.js';
import { multiplied } from '../assets.js';
import type { Draft } from '../member/draft.js';
import type { Rules } from '../program/compiled.js';
import type { Calendar } from '../results.js';
import { makeUpObstacle, makeUpsLeft } from './make-ups.js';

/** The gaps that have a day in a range, and that one write could make up if the user had the price. Oldest first. */
export function gapsIn(settled: Draft, rules: Rules, range: DayRange, today: EpochDay): Calendar['gaps'] {
  if (!rules.makeUp) return [];
  const { windowDays, cost } = rules.makeUp;
  const [oldest, newest] = [plus(today, -windowDays), earlier(plus(today, -1), rules.ends)];
  const mostDays = Math.min(limits.makeUpDays, makeUpsLeft(settled, rules, today) ?? Infinity);
  const isMarked = (day: EpochDay): boolean => settled.timeline.markOn(day) !== null;
  const isMissed = (day: EpochDay): boolean => !isMarked(day) && !rules.schedule.isRest(day);
  const isAllowed = (day: EpochDay): boolean =>
    [null, 'insufficient_balance'].includes(makeUpObstacle(settled, rules, day, today));

  /** The missed days from one on, in one direction, as far as a mark. Backwards, it ends with any day that cannot be made up. */
  function missedFrom(start: EpochDay, step: 1 | -1): EpochDay[] {
    const missed: EpochDay[] = [];
    for (let day = start; day <= newest && !isMarked(day); day = plus(day, step)) {
      if (!isMissed(day)) continue;
      missed.push(day);
      if (step < 0 && !isAllowed(day)) break;
    }
    return missed;
  }

  const gaps: Calendar['gaps'] = [];
  for (let day = later(range.from, oldest); day <= earlier(range.to, newest); day = plus(day, 1)) {
    if (!isMissed(day)) continue;
    const days = [...missedFrom(plus(day, -1), -1).reverse(), ...missedFrom(day, 1)];
    if (days.length <= mostDays && days.every(isAllowed))
      gaps.push({ days: days.map(formatDay), cost: multiplied(cost, days.length) });
    day = days.at(-1) as EpochDay;
  }
  return gaps;
}
