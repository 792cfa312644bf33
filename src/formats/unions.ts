// A union holds the users of one shard who were active on any of 16 days. One starts on every second day. A user
// who is in two unions counts once, so they may overlap, and any 30 days can be read as two unions and at most two
// single days. These numbers are part of the stored format.

import { type DayRange, type EpochDay, plus } from '../time/days.js';

export const UNION_DAYS = 16;
const DAYS_APART = 2;

export function daysOfUnion(firstDay: EpochDay): DayRange {
  return { from: firstDay, to: plus(firstDay, UNION_DAYS - 1) };
}

/** The first days of the unions that lie wholly in a range, in order. */
export function unionsWithin({ from, to }: DayRange): EpochDay[] {
  const firstDays: EpochDay[] = [];
  for (let day = Math.ceil(from / DAYS_APART) * DAYS_APART; day + UNION_DAYS - 1 <= to; day += DAYS_APART)
    firstDays.push(day as EpochDay);
  return firstDays;
}

/** The first days of the unions that hold a day. */
export function unionsOver(day: EpochDay): EpochDay[] {
  return unionsWithin({ from: plus(day, 1 - UNION_DAYS), to: plus(day, UNION_DAYS - 1) });
}

export function inUnion<Item extends { day: EpochDay }>(firstDay: EpochDay, items: readonly Item[]): Item[] {
  return items.filter(({ day }) => day >= firstDay && day < firstDay + UNION_DAYS);
}
