import {
  type DayRange,
  dayFrom,
  type EpochDay,
  type EpochMonth,
  FIRST_DAY,
  firstDayOf,
  firstDayOfWeek,
  formatDay,
  formatMonth,
  monthFrom,
  monthOf,
  plus,
  readDay,
  readMonth,
  type WeekStart,
} from './days.js';

export type PeriodUnit = 'day' | 'week' | 'month';

/** Numbers the days, weeks or months in a row, so that the nth period after another is found by adding n to its index. */
export interface Periods {
  indexOf(day: EpochDay): number;
  rangeOf(index: number): DayRange;
  nameOf(index: number): string;
}

function periods(
  indexOf: Periods['indexOf'],
  startOf: (index: number) => EpochDay,
  nameOf: Periods['nameOf'],
): Periods {
  return { indexOf, nameOf, rangeOf: (index) => ({ from: startOf(index), to: plus(startOf(index + 1), -1) }) };
}

/** An ISO week belongs to the year of its Thursday, and week n's Thursday is day 7n. */
function weekName(index: number): string {
  const thursday = plus(FIRST_DAY, index * 7);
  const years = Math.floor(monthOf(thursday) / 12);
  const week = Math.floor((thursday - firstDayOf(monthFrom(1970 + years, 1))) / 7) + 1;
  return `${1970 + years}-W${String(week).padStart(2, '0')}`;
}

const dayAtIndex = (index: number): EpochDay => index as EpochDay;
const monthAtIndex = (index: number): EpochMonth => index as EpochMonth;

export const periodsBy: Record<PeriodUnit, Periods> = {
  day: periods(
    (day) => day,
    dayAtIndex,
    (index) => formatDay(dayAtIndex(index)),
  ),
  week: periods(
    (day) => Math.floor((day + 3) / 7),
    (index) => dayAtIndex(index * 7 - 3),
    weekName,
  ),
  month: periods(
    monthOf,
    (index) => firstDayOf(monthAtIndex(index)),
    (index) => formatMonth(monthAtIndex(index)),
  ),
};

/** ISO names only the weeks that start on Monday, so each of these is named by its first day. */
function weeksFrom(weekStart: WeekStart): Periods {
  const origin = firstDayOfWeek(FIRST_DAY, weekStart);
  const startOf = (index: number): EpochDay => plus(origin, index * 7);
  return periods(
    (day) => Math.floor((day - origin) / 7),
    startOf,
    (index) => formatDay(startOf(index)),
  );
}

/** The periods of a report. */
export function periodsOf({ by = 'day', weekStart = 'monday' }: { by?: PeriodUnit; weekStart?: WeekStart }): Periods {
  return by === 'week' && weekStart !== 'monday' ? weeksFrom(weekStart) : periodsBy[by];
}

/** The indexes of the periods that a range touches, in order. */
export function indexesIn({ indexOf }: Periods, { from, to }: DayRange): number[] {
  return Array.from({ length: Math.max(0, indexOf(to) - indexOf(from) + 1) }, (_, offset) => indexOf(from) + offset);
}

/** Reads `2026-12-25`, `2026-W52` or `2026-12`. */
export function readPeriod(text: string): DayRange | null {
  if (/^\d{4}-W\d\d$/.test(text)) {
    const inFirstWeek = dayFrom(+text.slice(0, 4), 1, 4);
    if (inFirstWeek === null) return null;
    const index = periodsBy.week.indexOf(inFirstWeek) + +text.slice(6) - 1;
    return weekName(index) === text ? periodsBy.week.rangeOf(index) : null;
  }
  const month = readMonth(text);
  if (month !== null) return periodsBy.month.rangeOf(month);
  const day = readDay(text);
  return day === null ? null : { from: day, to: day };
}
