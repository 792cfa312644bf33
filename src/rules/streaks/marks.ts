// One month of one user as bit masks. This file owns the bit order: day 1 is the lowest bit.
import { type DayRange, type EpochDay, type EpochMonth, firstDayOf, plus } from '../../time/days.js';

export const MARKS = ['checked', 'made_up', 'frozen', 'excused'] as const;
export type Mark = (typeof MARKS)[number];

/** The masks share no bit: a day has at most one mark. */
export type MonthMarks = Readonly<Record<Mark, number> & { month: EpochMonth }>;

const STRONGEST_FIRST = ['checked', 'made_up', 'excused', 'frozen'] as const;

export function counts(mark: Mark | null): boolean {
  return mark === 'checked' || mark === 'made_up';
}

export function emptyMonth(month: EpochMonth): MonthMarks {
  return { month, checked: 0, made_up: 0, frozen: 0, excused: 0 };
}

export function countingMask(marks: MonthMarks): number {
  return marks.checked | marks.made_up;
}

export function markedMask(marks: MonthMarks): number {
  return marks.checked | marks.made_up | marks.frozen | marks.excused;
}

export function markIn(marks: MonthMarks, day: EpochDay): Mark | null {
  const bit = 1 << (day - firstDayOf(marks.month));
  if (marks.checked & bit) return 'checked';
  if (marks.made_up & bit) return 'made_up';
  if (marks.frozen & bit) return 'frozen';
  return marks.excused & bit ? 'excused' : null;
}

export function withMark(marks: MonthMarks, day: EpochDay, mark: Mark | null): MonthMarks {
  const bit = 1 << (day - firstDayOf(marks.month));
  return {
    month: marks.month,
    checked: mark === 'checked' ? marks.checked | bit : marks.checked & ~bit,
    made_up: mark === 'made_up' ? marks.made_up | bit : marks.made_up & ~bit,
    frozen: mark === 'frozen' ? marks.frozen | bit : marks.frozen & ~bit,
    excused: mark === 'excused' ? marks.excused | bit : marks.excused & ~bit,
  };
}

/** Two users' marks of one month. Where both have one, the stronger stays. */
export function joinMarks(one: MonthMarks, other: MonthMarks): MonthMarks {
  const joined = { ...one };
  let taken = 0;
  for (const mark of STRONGEST_FIRST) {
    joined[mark] = (one[mark] | other[mark]) & ~taken;
    taken |= joined[mark];
  }
  return joined;
}

/** The bits of a month's days that lie in a range. For the 3rd to the 5th, that is 0b11100. */
export function maskOfRange(month: EpochMonth, { from, to }: DayRange): number {
  return bitsBefore(month, to + 1) & ~bitsBefore(month, from);
}

function bitsBefore(month: EpochMonth, day: number): number {
  return ~(-1 << Math.min(31, Math.max(0, day - firstDayOf(month))));
}

/** The month without its marks outside a range. */
export function keptWithin(marks: MonthMarks, range: DayRange): MonthMarks {
  const mask = maskOfRange(marks.month, range);
  const { month, checked, made_up, frozen, excused } = marks;
  return { month, checked: checked & mask, made_up: made_up & mask, frozen: frozen & mask, excused: excused & mask };
}

export function countBits(mask: number): number {
  let bits = 0;
  for (let left = mask; left !== 0; left &= left - 1) bits++;
  return bits;
}

export function lowestBit(mask: number): number {
  return 31 - Math.clz32(mask & -mask);
}

export function highestBit(mask: number): number {
  return 31 - Math.clz32(mask);
}

/** The lowest stretch of consecutive ones in a mask. */
export function firstStretch(mask: number): number {
  // Adding the lowest one carries through the stretch and clears it.
  return mask & ~(mask + (mask & -mask));
}

export function daysOfMask(month: EpochMonth, mask: number): EpochDay[] {
  const days: EpochDay[] = [];
  for (let left = mask; left !== 0; left &= left - 1) days.push(plus(firstDayOf(month), lowestBit(left)));
  return days;
}
