import { type DayRange, type EpochDay, type EpochMonth, firstDayOf, lastDayOf, monthOf } from './days.js';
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
  #runs: Run[] | undefined;

  constructor(months: readonly MonthMarks[], past: Past | null) {
    this.months = months;
    this.past = past;
  }

  monthMarks(month: EpochMonth): MonthMarks {
    if (this.past && month < this.past.start) throw NEEDS_HISTORY;
    return this.months.findLast((marks) => marks.month === month) ?? emptyMonth(month);
  }

  markOn(day: EpochDay): Mark | null {
    return markIn(this.monthMarks(monthOf(day)), day);
  }

  with(day: EpochDay, mark: Mark | null): Timeline {
    const changed = withMark(this.monthMarks(monthOf(day)), day, mark);
    const months = this.months.filter(({ month }) => month !== changed.month);
    const place = months.findLastIndex(({ month }) => month < changed.month) + 1;
    if (markedMask(changed) !== 0) months.splice(place, 0, changed);
    return new Timeline(months, this.past);
  }

  /** Oldest first. A run that began in `past` has its whole length, but not its true `from`. */
  get runs(): readonly Run[] {
    if (this.#runs) return this.#runs;
    const runs: Run[] = [];
    if (this.past?.run) {
      const eve = firstDayOf(this.past.start) - 1;
      runs.push({ from: eve, to: eve, length: this.past.run });
    }
    for (const marks of this.months) {
      for (const part of runsIn(marks)) {
        const last = runs.at(-1);
        if (last?.to === part.from - 1) {
          last.to = part.to;
          last.length += part.length;
        } else runs.push(part);
      }
    }
    this.#runs = runs;
    return runs;
  }

  runHolding(day: EpochDay): Run | undefined {
    if (this.past && day < firstDayOf(this.past.start) - 1) throw NEEDS_HISTORY;
    return this.runs.findLast(({ from, to }) => from <= day && day <= to);
  }

  get longest(): number {
    return this.runs.reduce((longest, { length }) => Math.max(longest, length), this.past?.longest ?? 0);
  }

  get total(): number {
    return this.months.reduce((total, marks) => total + countBits(countingMask(marks)), this.past?.total ?? 0);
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
    const last = this.months.findLast((marks) => countingMask(marks) !== 0);
    if (last) return firstDayOf(last.month) + highestBit(countingMask(last));
    if (this.past?.total) throw NEEDS_HISTORY;
    return null;
  }

  /** The same history with the months before `start` summed up. */
  summedUpBefore(start: EpochMonth): Timeline {
    if ((this.months[0]?.month ?? start) >= start) return this;
    const old = new Timeline(
      this.months.filter(({ month }) => month < start),
      this.past,
    );
    const { total, longest, firstDay, firstActiveDay } = old;
    const run = old.runHolding(lastDayOf(start - 1))?.length ?? 0;
    return new Timeline(this.months.slice(old.months.length), { start, total, longest, run, firstDay, firstActiveDay });
  }

  #firstDayOf(maskOf: (marks: MonthMarks) => number): EpochDay | null {
    const first = this.months.find((marks) => maskOf(marks) !== 0);
    return first ? firstDayOf(first.month) + lowestBit(maskOf(first)) : null;
  }
}

/** The parts of runs that lie in one month, oldest first. */
export function runsIn(marks: MonthMarks): Run[] {
  const first = firstDayOf(marks.month);
  const parts: Run[] = [];
  for (let rest = markedMask(marks); rest !== 0; ) {
    const stretch = firstStretch(rest);
    const length = countBits(stretch & countingMask(marks));
    parts.push({ from: first + lowestBit(stretch), to: first + highestBit(stretch), length });
    rest ^= stretch;
  }
  return parts;
}

/** The months in which two timelines differ, as pairs of before and after. Both must hold the same span. */
export function changedMonths(before: Timeline, after: Timeline): [MonthMarks, MonthMarks][] {
  const changed: [MonthMarks, MonthMarks][] = [];
  for (let [b, a] = [0, 0]; b < before.months.length || a < after.months.length; ) {
    const month = Math.min(before.months[b]?.month ?? Infinity, after.months[a]?.month ?? Infinity);
    const was = before.months[b]?.month === month ? before.months[b++] : undefined;
    const is = after.months[a]?.month === month ? after.months[a++] : undefined;
    if (was !== is) changed.push([was ?? emptyMonth(month), is ?? emptyMonth(month)]);
  }
  return changed;
}
