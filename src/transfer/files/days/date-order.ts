// Whether 3/4/26 is in March or April is decided once for a file. Rows that come before the first date that shows it
// wait in a spool, since the input cannot be read twice.
import { getOrAdd } from '../../../plumbing/collections.js';
import { type DaybitError, invalid, quote } from '../../../plumbing/errors.js';
import type { Mark } from '../../../rules/streaks/marks.js';
import { type EpochDay, earlier, FIRST_DAY, later, NO_END } from '../../../time/days.js';
import type { DateOrder, Readings } from '../../dating.js';
import { Spool } from '../../spool.js';

export interface Sighting {
  line: number;
  text: string;
}

/** The rows that wait with the same readings and mark. */
export interface Waiting extends Sighting {
  index: number;
  readings: Record<'mdy' | 'dmy', EpochDay>;
  mark: Mark;
}

/** What a spool's value can number. All the dates of two centuries take a few tens of thousands. */
const MOST_WAITING = 2 ** 20;

function undecided(cause: string, orders = 'mdy or --date-order dmy'): DaybitError {
  return invalid(`Nothing was imported, because ${cause}. Say which with --date-order ${orders}.`);
}

export class DateOrdering {
  order: DateOrder | undefined;
  readonly #isGiven: boolean;
  #proof: Sighting | undefined;
  /** The days that the file has if its years come first, and if they come last. Null once they cannot come first. */
  #spans: Record<'first' | 'last', [EpochDay, EpochDay]> | null = {
    first: [NO_END, FIRST_DAY],
    last: [NO_END, FIRST_DAY],
  };
  readonly #waiting = new Map<string, Waiting>();
  readonly #spool = new Spool();
  readonly #tomorrow: EpochDay;
  readonly #unit: string;

  constructor(given: DateOrder | undefined, tomorrow: EpochDay, unit: string) {
    this.order = given;
    this.#isGiven = given !== undefined;
    this.#tomorrow = tomorrow;
    this.#unit = unit;
  }

  /** The day, null if there is none, or undefined if the row must wait. */
  choose(readings: Readings, line: number, text: string): EpochDay | null | undefined {
    if (this.#isGiven) return readings[this.order as DateOrder];
    const { mdy, dmy, ymd } = readings;
    if (mdy === null && dmy === null) {
      if (ymd !== null && !this.#proof && !/[-/.]\d\d$/.test(text))
        throw undecided(`${this.#shown({ line, text })} may have its year first`, 'ymd');
      return null;
    }
    this.#widenSpans(ymd, (mdy ?? dmy) as EpochDay);
    if (mdy === null || dmy === null) {
      const order = mdy === null ? 'dmy' : 'mdy';
      if (this.#proof && order !== this.order)
        throw undecided(
          `${this.#shown(this.#proof)} and ${this.#shown({ line, text })} put day and month in different orders`,
        );
      this.order = order;
      this.#proof ??= { line, text };
    }
    return this.order ? readings[this.order] : mdy === dmy ? mdy : undefined;
  }

  /** Await the result if there is one. */
  hold(user: string, readings: Readings, mark: Mark, sighting: Sighting): Promise<void> | undefined {
    const { index } = getOrAdd(this.#waiting, `${readings.mdy} ${readings.dmy} ${mark}`, () => ({
      ...sighting,
      index: this.#waiting.size,
      readings: readings as Waiting['readings'],
      mark,
    }));
    if (index >= MOST_WAITING) throw this.#ambiguous(sighting);
    return this.#spool.add(user, index);
  }

  /** At the end of the file: each user's rows that waited. */
  async *release(): AsyncGenerator<{ user: string; rows: Waiting[]; order: 'mdy' | 'dmy' }> {
    const waiting = [...this.#waiting.values()];
    const seen = this.#proof ?? waiting[0];
    const length = ([from, to]: [EpochDay, EpochDay]): number => to - from;
    // Read with the year last, 26/03/04 and 26/03/05 are real dates too, but a year apart.
    if (
      seen &&
      this.#spans &&
      length(this.#spans.first) * 2 < length(this.#spans.last) &&
      length(this.#spans.last) > 360
    )
      throw undecided(`${this.#shown(seen)} may have its year first or last`, 'ymd, dmy or mdy');
    if (!waiting[0]) return;
    const { order } = this;
    if (order !== 'mdy' && order !== 'dmy') throw this.#ambiguous(waiting[0]);
    for await (const { user, values } of this.#spool.groups())
      yield { user, rows: values.map((index) => waiting[index] as Waiting), order };
  }

  close(): Promise<void> {
    return this.#spool.close();
  }

  #widenSpans(yearFirst: EpochDay | null, yearLast: EpochDay): void {
    if (!this.#spans || yearFirst === null || yearFirst > this.#tomorrow) {
      this.#spans = null;
      return;
    }
    const { first, last } = this.#spans;
    this.#spans.first = [earlier(first[0], yearFirst), later(first[1], yearFirst)];
    this.#spans.last = [earlier(last[0], yearLast), later(last[1], yearLast)];
  }

  #shown({ line, text }: Sighting): string {
    return `${quote(text)} (${this.#unit} ${line})`;
  }

  #ambiguous(sighting: Sighting): DaybitError {
    return undecided(`no date in the file shows whether ${this.#shown(sighting)} has its month or its day first`);
  }
}
