import { type DayRange, type EpochDay, type EpochMonth, firstDayOf, lastDayOf, monthOf } from '../../time/days.js';
import {
  countBits,
  countingMask,
  emptyMonth,
  firstStretch,
  highestBit,
  lowestBit,
  type Mark,
  type MonthMarks,
  markedMask,
  markIn,
  withMark,
} from './marks.js';

/** Earlier than any day that a rule asks about. */
const NO_DAY = -1000;

/** A longest stretch of consecutive marked days. Its length is the number of its days that count. */
export interface Run extends DayRange {
  length: number;
}

/** All that the rules need to know of the months before `start`. */
export interface Past {
  start: EpochMonth;
  total: number;
  longest: number;
  /** The length so far of the run that holds the day before `start`. */
  run: number;
  firstDay: EpochDay | null;
  firstActiveDay: EpochDay | null;
}

/** Thrown when a rule asks about a day that was summed up. The caller loads every month and asks again. */
export const NEEDS_HISTORY: unique symbol = Symbol('This needs months that the timeline does not hold.');

/** The value, or `NEEDS_HISTORY` if working it out needs more months. */
export function ifHeld<Value>(compute: () => Value): Value | typeof NEEDS_HISTORY {
  try {
    return compute();
  } catch (error) {
    if (error === NEEDS_HISTORY) return NEEDS_HISTORY;
    throw error;
  }
}

/**
 * A user's marks: recent months as masks, and older ones summed up in `past`. That keeps a check-in and a status as
 * cheap after ten years as after a day. A timeline never changes; `with` gives a new one.
 */
export class Timeline {
  static readonly empty = new Timeline([], null);

  /** Oldest first, none of them empty. */
  readonly months: readonly MonthMarks[];
  /** Null if `months` is the whole history. */
  readonly past: Past | null;
  #summary: { longest: number; last: Run } | undefined;

  constructor(months: readonly MonthMarks[], past: Past | null) {
    this.months = months;
    this.past = past;
  }

  monthMarks(month: EpochMonth): MonthMarks {
    if (this.past && month < this.past.start) throw NEEDS_HISTORY;
    const marks = this.months[this.#indexOf(month)];
    return marks?.month === month ? marks : emptyMonth(month);
  }

  markOn(day: EpochDay): Mark | null {
    return markIn(this.monthMarks(monthOf(day)), day);
  }

  with(day: EpochDay, mark: Mark | null): Timeline {
    const changed = withMark(this.monthMarks(monthOf(day)), day, mark);
    const index = this.#indexOf(changed.month);
    const replaced = this.months[index]?.month === changed.month ? 1 : 0;
    const months = markedMask(changed)
      ? this.months.toSpliced(index, replaced, changed)
      : this.months.toSpliced(index, replaced);
    return new Timeline(months, this.past);
  }

  /** Oldest first. A run that began in `past` has its whole length, but not its true `from`. */
  eachRun(visit: (from: EpochDay, to: EpochDay, length: number) => void): void {
    let length = this.past?.run ?? 0;
    let to = this.past?.run ? firstDayOf(this.past.start) - 1 : NO_DAY;
    let from = to;
    for (const marks of this.months) {
      const first = firstDayOf(marks.month);
      for (let rest = markedMask(marks); rest !== 0; rest ^= firstStretch(rest)) {
        const stretch = firstStretch(rest);
        if (first + lowestBit(stretch) !== to + 1) {
          if (to !== NO_DAY) visit(from, to, length);
          from = first + lowestBit(stretch);
          length = 0;
        }
        to = first + highestBit(stretch);
        length += countBits(stretch & countingMask(marks));
      }
    }
    if (to !== NO_DAY) visit(from, to, length);
  }

  get runs(): Run[] {
    const runs: Run[] = [];
    this.eachRun((from, to, length) => runs.push({ from, to, length }));
    return runs;
  }

  runHolding(day: EpochDay): Run | undefined {
    if (this.past && day < firstDayOf(this.past.start) - 1) throw NEEDS_HISTORY;
    const { last } = this.#summarize();
    if (day < last.from) return runAt(this.runs, day);
    return day <= last.to ? last : undefined;
  }

  /** One month by itself, whose runs are the parts of runs that lie in it. */
  only(month: EpochMonth): Timeline {
    const marks = this.monthMarks(month);
    return markedMask(marks) ? new Timeline([marks], null) : Timeline.empty;
  }

  get longest(): number {
    return this.#summarize().longest;
  }

  get total(): number {
    let total = this.past?.total ?? 0;
    for (const marks of this.months) total += countBits(countingMask(marks));
    return total;
  }

  countIn({ from, to }: DayRange): number {
    let count = 0;
    for (let month = monthOf(from); month <= monthOf(to); month++) {
      const upToEnd = countingMask(this.monthMarks(month)) << (31 - Math.min(30, to - firstDayOf(month)));
      const skipped = 31 - Math.min(30, to - firstDayOf(month)) + Math.max(0, from - firstDayOf(month));
      count += countBits(upToEnd >>> skipped);
    }
    return count;
  }

  countInMonth(month: EpochMonth): number {
    return countBits(countingMask(this.monthMarks(month)));
  }

  /** The earliest day that counts. */
  get firstDay(): EpochDay | null {
    return this.past?.firstDay ?? this.#firstDayOf(countingMask);
  }

  /** The earliest `checked` day. */
  get firstActiveDay(): EpochDay | null {
    return this.past?.firstActiveDay ?? this.#firstDayOf((marks) => marks.checked);
  }

  /** The latest day that counts. */
  get lastDay(): EpochDay | null {
    const last = this.months.findLast(countingMask);
    if (last) return firstDayOf(last.month) + highestBit(countingMask(last));
    if (this.past?.total) throw NEEDS_HISTORY;
    return null;
  }

  /** The same history with the months before `start` summed up. */
  summedUpBefore(start: EpochMonth): Timeline {
    const index = this.#indexOf(start);
    if (index === 0) return this;
    const old = new Timeline(this.months.slice(0, index), this.past);
    const { total, longest, firstDay, firstActiveDay } = old;
    const run = old.runHolding(lastDayOf(start - 1))?.length ?? 0;
    return new Timeline(this.months.slice(index), { start, total, longest, run, firstDay, firstActiveDay });
  }

  /** Where a month is, or would go. Nearly every question is about the latest. */
  #indexOf(month: EpochMonth): number {
    let index = this.months.length;
    while (index > 0 && (this.months[index - 1] as MonthMarks).month >= month) index--;
    return index;
  }

  #summarize(): { longest: number; last: Run } {
    if (this.#summary) return this.#summary;
    const summary = { longest: this.past?.longest ?? 0, last: { from: NO_DAY, to: NO_DAY, length: 0 } };
    this.eachRun((from, to, length) => {
      summary.longest = Math.max(summary.longest, length);
      summary.last.from = from;
      summary.last.to = to;
      summary.last.length = length;
    });
    this.#summary = summary;
    return summary;
  }

  #firstDayOf(maskOf: (marks: MonthMarks) => number): EpochDay | null {
    const first = this.months.find(maskOf);
    return first ? firstDayOf(first.month) + lowestBit(maskOf(first)) : null;
  }
}

function runAt(runs: readonly Run[], day: EpochDay): Run | undefined {
  return runs.find(({ from, to }) => from <= day && day <= to);
}

/** Visits the months in which two timelines differ. Both must hold the same span. */
export function eachChangedMonth(
  before: Timeline,
  after: Timeline,
  visit: (was: MonthMarks, is: MonthMarks) => void,
): void {
  for (let b = 0, a = 0; b < before.months.length || a < after.months.length; ) {
    const month = Math.min(before.months[b]?.month ?? Infinity, after.months[a]?.month ?? Infinity);
    const was = before.months[b]?.month === month ? before.months[b++] : undefined;
    const is = after.months[a]?.month === month ? after.months[a++] : undefined;
    if (was !== is) visit(was ?? emptyMonth(month), is ?? emptyMonth(month));
  }
}
