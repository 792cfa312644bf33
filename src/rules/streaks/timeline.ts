import {
  type DayRange,
  type EpochDay,
  type EpochMonth,
  firstDayOf,
  lastDayOf,
  monthOf,
  plus,
} from '../../time/days.js';
import {
  countBits,
  countingMask,
  daysOfMask,
  emptyMonth,
  firstStretch,
  highestBit,
  keptWithin,
  lowestBit,
  type Mark,
  type MonthMarks,
  markedMask,
  markIn,
  maskOfRange,
  withMark,
} from './marks.js';
import { type Run, runAt } from './run.js';
import { Schedule } from './schedule.js';
import { longestOf, type PastWeeks, summedUpWeeks, type Weeks, weekRunsOf } from './weeks.js';

/** Earlier than any day that a rule asks about. */
const NO_DAY = -1000 as EpochDay;

/** The summary of a user's months before `start`: all that a check-in or a status needs to know of them. */
export interface Past {
  start: EpochMonth;
  total: number;
  longest: number;
  /** The length so far of the run that holds the day before `start`. */
  run: number;
  firstDay: EpochDay | null;
  firstActiveDay: EpochDay | null;
  /** Null if the program had no `weekGoal` when these months were summed up. */
  weeks: PastWeeks | null;
}

/** Is told of runs, oldest first. */
interface RunVisitor {
  visit(from: EpochDay, to: EpochDay, length: number): void;
}

/** What every write and status asks about the runs. It is worked out once for each timeline. */
class RunSummary implements RunVisitor {
  readonly lengths: number[] = [];
  readonly last: Run = { from: NO_DAY, to: NO_DAY, length: 0 };
  longest = 0;

  visit(from: EpochDay, to: EpochDay, length: number): void {
    this.lengths.push(length);
    this.longest = Math.max(this.longest, length);
    this.last.from = from;
    this.last.to = to;
    this.last.length = length;
  }
}

/** Only `Timeline` throws this, and only `fromRecentMonths` catches it. It is not an Error, because a stack trace is slow to make. */
const OLDER_MONTHS = Symbol('This needs months that the timeline does not hold.');

/**
 * Runs rules on a timeline that may hold only the recent months. If they ask about an older day, it gives undefined: the
 * caller then loads every month and runs them again. So `work` must change nothing before it has asked all it needs.
 */
export function fromRecentMonths<Value extends NonNullable<unknown> | null>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch (error) {
    if (error === OLDER_MONTHS) return undefined;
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
  /** Runs and weeks depend on the program's schedule, which is not stored with the marks. Call `under` before reading them. */
  readonly schedule: Schedule;
  #summary: RunSummary | undefined;
  #weekRuns: Run[] | undefined;

  constructor(months: readonly MonthMarks[], past: Past | null, schedule = Schedule.plain) {
    this.months = months;
    this.past = past;
    this.schedule = schedule;
  }

  under(schedule: Schedule): Timeline {
    return schedule === this.schedule ? this : new Timeline(this.months, this.past, schedule);
  }

  /** For a rule that reads every month. It asks for the older ones if they are not loaded. */
  get whole(): Timeline {
    if (this.past) throw OLDER_MONTHS;
    return this;
  }

  monthMarks(month: EpochMonth): MonthMarks {
    if (this.past && month < this.past.start) throw OLDER_MONTHS;
    const marks = this.months[this.#indexOf(month)];
    return marks?.month === month ? marks : emptyMonth(month);
  }

  markOn(day: EpochDay): Mark | null {
    return markIn(this.monthMarks(monthOf(day)), day);
  }

  with(day: EpochDay, mark: Mark | null): Timeline {
    const changed = withMark(this.monthMarks(monthOf(day)), day, mark);
    const index = this.#indexOf(changed.month);
    const months = this.months.slice();
    if (months[index]?.month === changed.month) months[index] = changed;
    else months.splice(index, 0, changed);
    if (!markedMask(changed)) months.splice(index, 1);
    return new Timeline(months, this.past, this.schedule);
  }

  /**
   * Oldest first. A run includes the rest days on either side of its marks. One that began in `past` has its whole
   * length, but not its true `from`.
   */
  #eachRun(visitor: RunVisitor): void {
    const { schedule } = this;
    let length = this.past?.run ?? 0;
    let to = this.past?.run ? schedule.throughRest(plus(firstDayOf(this.past.start), -1)) : NO_DAY;
    let from = this.past?.run ? plus(firstDayOf(this.past.start), -1) : NO_DAY;
    for (const marks of this.months) {
      const first = firstDayOf(marks.month);
      for (let left = markedMask(marks); left !== 0; left ^= firstStretch(left)) {
        const stretch = firstStretch(left);
        if (first + lowestBit(stretch) > to + 1) {
          if (to !== NO_DAY) visitor.visit(from, to, length);
          from = schedule.throughRest(plus(first, lowestBit(stretch)), -1);
          length = 0;
        }
        to = schedule.throughRest(plus(first, highestBit(stretch)));
        length += countBits(stretch & countingMask(marks));
      }
    }
    if (to !== NO_DAY) visitor.visit(from, to, length);
  }

  get runs(): Run[] {
    const runs: Run[] = [];
    this.#eachRun({ visit: (from, to, length) => runs.push({ from, to, length }) });
    return runs;
  }

  get runLengths(): readonly number[] {
    return this.#summarize().lengths;
  }

  runHolding(day: EpochDay): Run | undefined {
    if (this.past && day < firstDayOf(this.past.start) - 1) throw OLDER_MONTHS;
    const { last } = this.#summarize();
    if (day < last.from) return runAt(this.runs, day);
    return day <= last.to ? last : undefined;
  }

  /** One month by itself, whose runs are the parts of runs that lie in it. */
  only(month: EpochMonth): Timeline {
    const marks = this.monthMarks(month);
    return new Timeline(markedMask(marks) ? [marks] : [], null, this.schedule);
  }

  /** The history as if the user had no days outside a range. */
  within({ from, to }: DayRange): Timeline {
    const { past } = this;
    const holdsPast = past !== null && from < firstDayOf(past.start);
    // The summary of the older months serves only where all their days that count are in the range.
    if (holdsPast && (from > (past.firstDay ?? from) || to < firstDayOf(past.start) - 1)) throw OLDER_MONTHS;
    const months = this.months.map((marks) => keptWithin(marks, { from, to })).filter(markedMask);
    return new Timeline(months, holdsPast ? past : null, this.schedule);
  }

  /** The days that count, apart from those in `past`. */
  get countingDays(): EpochDay[] {
    return this.months.flatMap((marks) => daysOfMask(marks.month, countingMask(marks)));
  }

  get longest(): number {
    return Math.max(this.past?.longest ?? 0, this.#summarize().longest);
  }

  get weekRuns(): readonly Run[] {
    this.#weekRuns ??= weekRunsOf(this.#weeks);
    return this.#weekRuns;
  }

  weekRunHolding(day: EpochDay): Run | undefined {
    // Of the weeks that lie wholly in the older months, the summary knows only the last.
    if (this.past && day < this.schedule.weekAround(firstDayOf(this.past.start)).from - 7) throw OLDER_MONTHS;
    return runAt(this.weekRuns, day);
  }

  get longestInWeeks(): number {
    return longestOf(this.weekRuns, this.past?.weeks);
  }

  get total(): number {
    let total = this.past?.total ?? 0;
    for (const marks of this.months) total += countBits(countingMask(marks));
    return total;
  }

  countIn(range: DayRange): number {
    let count = 0;
    for (let month = monthOf(range.from); firstDayOf(month) <= range.to; month++)
      count += countBits(countingMask(this.monthMarks(month)) & maskOfRange(month, range));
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
    for (let index = this.months.length - 1; index >= 0; index--) {
      const marks = this.months[index] as MonthMarks;
      if (countingMask(marks)) return plus(firstDayOf(marks.month), highestBit(countingMask(marks)));
    }
    if (this.past?.total) throw OLDER_MONTHS;
    return null;
  }

  /** The same history with the months before `start` summed up. */
  summedUpBefore(start: EpochMonth): Timeline {
    const index = this.#indexOf(start);
    if (index === 0) return this;
    const old = new Timeline(this.months.slice(0, index), this.past, this.schedule);
    const { total, longest, firstDay, firstActiveDay } = old;
    const run = old.runHolding(lastDayOf(plus(start, -1)))?.length ?? 0;
    const knowsWeeks = this.schedule.hasWeeks && this.past?.weeks !== null;
    const weeks = knowsWeeks ? summedUpWeeks(old.#weeks, start) : null;
    const past = { start, total, longest, run, firstDay, firstActiveDay, weeks };
    return new Timeline(this.months.slice(index), past, this.schedule);
  }

  get #weeks(): Weeks {
    const { months, past, schedule } = this;
    if (past && !past.weeks) throw OLDER_MONTHS;
    return { months, past: past?.weeks ? { start: past.start, weeks: past.weeks } : null, schedule };
  }

  /** Where a month is in `months`, or would go. The search starts from the latest, which nearly every call is about. */
  #indexOf(month: EpochMonth): number {
    let index = this.months.length;
    while (index > 0 && (this.months[index - 1] as MonthMarks).month >= month) index--;
    return index;
  }

  #summarize(): RunSummary {
    if (this.#summary) return this.#summary;
    this.#summary = new RunSummary();
    this.#eachRun(this.#summary);
    return this.#summary;
  }

  #firstDayOf(maskOf: (marks: MonthMarks) => number): EpochDay | null {
    const first = this.months.find(maskOf);
    return first ? plus(firstDayOf(first.month), lowestBit(maskOf(first))) : null;
  }
}
