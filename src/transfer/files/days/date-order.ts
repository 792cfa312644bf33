// Whether 3/4/26 is in March or April is decided once for a file, by the first date that can be read only one way, such as
// 3/14/26. The input cannot be read twice, so the rows before that date wait in a spool.
import { getOrAdd } from '../../../plumbing/collections.js';
import { type DaybitError, invalid, quote } from '../../../plumbing/errors.js';
import type { Mark } from '../../../rules/streaks/marks.js';
import { type EpochDay, earlier, FIRST_DAY, later, NO_END } from '../../../time/days.js';
import type { DateOrder, Readings } from '../../date-reader.js';
import { SPOOL_VALUES, Spool } from '../../spool.js';

interface DateCell {
  line: number;
  text: string;
}

/** A row that waits, without its user. Rows with the same readings and mark share the first one's. */
interface Waiting extends DateCell {
  readings: Readings;
  mark: Mark;
}

function undecided(cause: string, orders = 'mdy or --date-order dmy'): DaybitError {
  return invalid(`Nothing was imported, because ${cause}. Say which with --date-order ${orders}.`);
}

export class DateOrdering {
  order: DateOrder | undefined;
  readonly #isGiven: boolean;
  /** The first date that showed the order. */
  #proof: DateCell | undefined;
  /** The file's range of days if its years come first, and if they come last. Null once they cannot come first. */
  #spans: Record<'first' | 'last', [EpochDay, EpochDay]> | null = {
    first: [NO_END, FIRST_DAY],
    last: [NO_END, FIRST_DAY],
  };
  /** A row's value in the spool is its index in this list. */
  readonly #waiting: Waiting[] = [];
  readonly #indexes = new Map<string, number>();
  readonly #spool = new Spool();
  readonly #tomorrow: EpochDay;
  readonly #unit: string;

  constructor(given: DateOrder | undefined, tomorrow: EpochDay, unit: string) {
    this.order = given;
    this.#isGiven = given !== undefined;
    this.#tomorrow = tomorrow;
    this.#unit = unit;
  }

  /** Gives the day, or null if there is none. While the order is unknown it gives the readings back, and the row must wait. */
  choose(readings: Readings, line: number, text: string): EpochDay | Readings | null {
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
    return this.order ? readings[this.order] : mdy === dmy ? mdy : readings;
  }

  hold(user: string, row: Waiting): void {
    const key = `${row.readings.mdy} ${row.readings.dmy} ${row.mark}`;
    const index = getOrAdd(this.#indexes, key, () => this.#waiting.push(row) - 1);
    // All the dates of two centuries are far fewer.
    if (index >= SPOOL_VALUES) throw this.#ambiguous(row);
    this.#spool.add(user, index);
  }

  /** Called after the last row. Gives the rows that waited to `add`, or throws if the order is still in doubt. */
  async release(add: (line: number, user: string, day: EpochDay, mark: Mark) => void): Promise<void> {
    const [first] = this.#waiting;
    const example = this.#proof ?? first;
    if (example && this.#mayHaveYearFirst())
      throw undecided(`${this.#shown(example)} may have its year first or last`, 'ymd, dmy or mdy');
    if (!first) return;
    if (!this.order) throw this.#ambiguous(first);
    for await (const groups of this.#spool.groups()) {
      for (const { user, values } of groups) {
        for (const index of values) {
          const { line, readings, mark } = this.#waiting[index] as Waiting;
          add(line, user, readings[this.order] as EpochDay, mark);
        }
      }
    }
  }

  close(): void {
    this.#spool.close();
  }

  /** 26/03/04 and 26/03/05 are real dates with the year last too, but then they lie a year apart and not a day. */
  #mayHaveYearFirst(): boolean {
    if (!this.#spans) return false;
    const { first, last } = this.#spans;
    return last[1] - last[0] > Math.max(360, 2 * (first[1] - first[0]));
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

  #shown({ line, text }: DateCell): string {
    return `${quote(text)} (${this.#unit} ${line})`;
  }

  #ambiguous(cell: DateCell): DaybitError {
    return undecided(`no date in the file shows whether ${this.#shown(cell)} has its month or its day first`);
  }
}
