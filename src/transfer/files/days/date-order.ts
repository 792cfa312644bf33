// Whether 3/4/26 is in March or April is decided once for a file, by the first date that can be read only one way, such as
// 3/14/26. So is whether its midnights are dates. The input cannot be read twice, so the rows before that wait in a spool.
import { getOrAdd } from '../../../plumbing/collections.js';
import { invalid, quote } from '../../../plumbing/errors.js';
import { type EpochDay, earlier, FIRST_DAY, later, NO_END } from '../../../time/days.js';
import { DATE_ORDERS, type DateOrder, type DateReader, type Read, type Readings } from '../../date-reader.js';
import type { ImportQuestion } from '../../questions.js';
import { SPOOL_VALUES, Spool } from '../../spool.js';
import type { Entry } from './layout.js';

/** Rows with the same readings and mark wait as the first of them. */
type Waiting = { line: number; entry: Entry; readings: Readings };

export class DateOrdering {
  order: DateOrder | undefined;
  readonly #isGiven: boolean;
  /** The first date that showed the order, one that shows the other, and the first that needs the order. */
  #proof: string | undefined;
  #disproof: string | undefined;
  #ambiguous: string | undefined;
  /** A date that is real only with its year first. */
  #yearFirst: string | undefined;
  #mayHaveYearFirst = true;
  /** The file's range of days under each order. */
  readonly #spans = DATE_ORDERS.map((order) => ({ order, first: NO_END, last: FIRST_DAY }));
  /** A row's value in the spool is its index in this list. */
  readonly #waiting: Waiting[] = [];
  readonly #indexes = new Map<string, number>();
  readonly #spool = new Spool();
  readonly #dates: DateReader;
  readonly #tomorrow: EpochDay;
  readonly #unit: string;

  constructor(dates: DateReader, given: DateOrder | undefined, tomorrow: EpochDay, unit: string) {
    [this.#dates, this.order, this.#tomorrow, this.#unit] = [dates, given, tomorrow, unit];
    this.#isGiven = given !== undefined;
  }

  /** Gives the day, or null if there is none. While that is unknown it gives the readings back, and the row must wait. */
  choose(read: Read, line: number, text: string): Read {
    if (read === null || typeof read === 'number') return read;
    if (!this.#isGiven) this.#learn(read, line, text);
    const needsOrder = !this.order && read.mdy !== read.dmy;
    if (needsOrder) this.#ambiguous ??= this.#shown(line, text);
    return needsOrder || (read.asDate && !this.#dates.hasInstants) ? read : this.#dates.dayOf(read, this.order);
  }

  hold(row: Waiting): void {
    const { mdy, dmy, asDate } = row.readings;
    const key = `${mdy} ${dmy} ${asDate?.mdy} ${row.entry.mark}`;
    const index = getOrAdd(this.#indexes, key, () => this.#waiting.push(row) - 1);
    // All the dates of two centuries are far fewer.
    if (index >= SPOOL_VALUES) throw invalid('The file has too many different dates. Give --date-order.');
    this.#spool.add(row.entry.user, index);
  }

  /** Called after the last row. */
  question(): ImportQuestion | undefined {
    const [proof, disproof, example] = [this.#proof, this.#disproof, this.#proof ?? this.#ambiguous];
    const yearLast: DateOrder[] = this.order && !disproof ? [this.order] : ['mdy', 'dmy'];
    if (disproof) return this.#ask(`${proof} and ${disproof} put day and month in different orders`, yearLast);
    if (this.#yearFirst) return this.#ask(`${this.#yearFirst} may have its year first`, ['ymd']);
    // 26/03/04 and 26/03/05 are real dates with the year last too, but then they lie a year apart and not a day.
    const isSpread = yearLast.every((order) => this.#span(order) > Math.max(360, 2 * this.#span('ymd')));
    if (example && this.#mayHaveYearFirst && isSpread)
      return this.#ask(`${example} may have its year first or last`, ['ymd', ...yearLast]);
    const cause = `no date in the file shows whether ${example} has its month or its day first`;
    return example && !proof ? this.#ask(cause, yearLast) : undefined;
  }

  /** Gives the rows that waited to `add`, once there is no question. */
  async release(add: (row: Waiting, user: string, day: EpochDay | null) => void): Promise<void> {
    for await (const groups of this.#spool.groups()) {
      for (const { user, values } of groups) {
        for (const row of values.map((index) => this.#waiting[index] as Waiting))
          add(row, user, this.#dates.dayOf(row.readings, this.order));
      }
    }
  }

  close(): void {
    this.#spool.close();
  }

  #learn(readings: Readings, line: number, text: string): void {
    const { mdy, dmy, ymd } = readings;
    if (mdy === null && dmy === null) {
      if (ymd !== null && !this.#proof && !/[-/.]\d\d$/.test(text)) this.#yearFirst ??= this.#shown(line, text);
      return;
    }
    this.#mayHaveYearFirst &&= ymd !== null && ymd <= this.#tomorrow;
    for (const span of this.#proof && !this.#mayHaveYearFirst ? [] : this.#spans) {
      const day = readings[span.order];
      if (day !== null) [span.first, span.last] = [earlier(span.first, day), later(span.last, day)];
    }
    if (mdy !== null && dmy !== null) return;
    const order = mdy === null ? 'dmy' : 'mdy';
    this.order ??= order;
    this.#proof ??= this.#shown(line, text);
    if (order !== this.order) this.#disproof ??= this.#shown(line, text);
  }

  #span(order: DateOrder): number {
    const { first = 0, last = 0 } = this.#spans[DATE_ORDERS.indexOf(order)] ?? {};
    return last < first ? Infinity : last - first;
  }

  /** Check-ins lie close together, so the order with the shortest range is the likeliest. */
  #ask(cause: string, orders: DateOrder[]): ImportQuestion {
    const choices = orders.sort((a, b) => this.#span(a) - this.#span(b) || 0).map((dateOrder) => ({ dateOrder }));
    return { option: 'dateOrder', text: `${cause}. Say which with --date-order ${orders.join(' or ')}.`, choices };
  }

  #shown(line: number, text: string): string {
    return `${quote(text)} (${this.#unit} ${line})`;
  }
}
