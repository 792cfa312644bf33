import { setImmediate } from 'node:timers/promises';
import type { Writer } from '../members/writer.js';
import { sum } from '../plumbing/collections.js';
import { partlyWritten } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import type { OnProgress } from '../plumbing/progress.js';
import type { Command } from '../rules/commands.js';
import { todayOf } from '../rules/member/member.js';
import type { Rules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import { MARKS, type Mark } from '../rules/streaks/marks.js';
import { readErasures } from '../sql/erasures.js';
import { register } from '../store/registration.js';
import type { Store } from '../store/store.js';
import { type EpochDay, earlier, formatDay, later, NO_END, NO_START, plus } from '../time/days.js';
import type { ImportResult } from './api.js';
import { BadRows } from './bad-rows.js';
import { Spool } from './spool.js';

/** The most that is handed to the writer at once. It is small enough to leave room for live check-ins. */
const BATCH_USERS = 500;
const BATCH_DAYS = 25_000;

/** The program or event into which days are imported. */
export interface ImportTarget {
  store: Store;
  writer: Writer;
  rules: Rules;
  /** The marks that its days can have. */
  marks: readonly [Mark, ...Mark[]];
  /** Creates an event that is new, so it is called only once the rows have passed their checks. */
  source(): Promise<Source>;
}

interface UserDays {
  user: string;
  /** Each is a day with its mark, as `valueFor` joins them. */
  values: number[];
  unlessErasedSinceMs?: number;
}

const valueFor = (day: EpochDay, mark: Mark): number => day * MARKS.length + MARKS.indexOf(mark);
const dayOf = (value: number): EpochDay => Math.floor(value / MARKS.length) as EpochDay;
const markOf = (value: number): Mark => MARKS[value % MARKS.length] as Mark;
const usersOf = (batch: UserDays[]): string[] => batch.map(({ user }) => user);

function commandFor(values: number[]): Command {
  const allChecked = values.every((value) => markOf(value) === 'checked');
  return { kind: 'import', days: values.map(dayOf), marks: allChecked ? undefined : values.map(markOf) };
}

/** Days that are gathered first and written afterwards, so that bad input leaves nothing behind. */
export class DayImport {
  readonly target: ImportTarget;
  readonly tomorrow: EpochDay;
  readonly bad = new BadRows();
  rows = 0;
  first: EpochDay = NO_END;
  last: EpochDay = NO_START;
  readonly #onProgress: OnProgress | undefined;
  readonly #spool = new Spool();
  /** The rows that were left out because their user was erased. */
  #erased = 0;

  constructor(target: ImportTarget, onProgress: OnProgress | undefined) {
    this.target = target;
    this.tomorrow = plus(this.#dayAt(target.store.nowMs()), 1);
    this.#onProgress = onProgress;
  }

  get users(): number {
    return this.#spool.users;
  }

  /**
   * Tomorrow is allowed, because it has begun for users east of the program. An excuse is given in advance, so it can lie
   * further ahead.
   */
  isTooLate(day: EpochDay, mark: Mark = 'checked'): boolean {
    return day > this.tomorrow + (mark === 'excused' ? limits.excuseDays : 0);
  }

  /** Lists a row as bad because its day is too late. */
  refuseLate(where: string, day: EpochDay): void {
    this.bad.add(where, `${formatDay(day)} is later than tomorrow (${formatDay(this.tomorrow)}).`);
  }

  /** The caller has checked the id, and that the day is not too late. */
  add(user: string, day: EpochDay, mark: Mark = 'checked'): void {
    this.rows++;
    this.first = earlier(this.first, day);
    this.last = later(this.last, day);
    this.#spool.add(user, valueFor(day, mark));
  }

  /** A reader calls this after each page of its input. It reports the progress, and lets the process do its other work. */
  async afterPage(): Promise<void> {
    this.#onProgress?.(this.rows + this.bad.count, null);
    await setImmediate();
  }

  /** A day that is there already adds nothing, so an import can be killed and run again. */
  async write(): Promise<ImportResult> {
    const added = await this.#writeBatches().catch((error) => Promise.reject(partlyWritten(error)));
    return { rows: this.rows, added, ...(this.#erased > 0 && { erased: this.#erased }) };
  }

  /** In place of `write`. It only counts the rows of erased users. */
  async dryRun(): Promise<Omit<ImportResult, 'added'> & { added: null }> {
    for await (const batch of this.#batches()) await this.#withoutErased(batch);
    return { rows: this.rows, added: null, ...(this.#erased > 0 && { erased: this.#erased }) };
  }

  close(): void {
    this.#spool.close();
  }

  #dayAt(instantMs: number): EpochDay {
    return todayOf({ timeZone: null }, this.target.rules, instantMs).day;
  }

  async *#batches(): AsyncGenerator<UserDays[]> {
    let [batch, days]: [UserDays[], number] = [[], 0];
    for await (const group of this.#spool.groups()) {
      batch.push(group);
      days += group.values.length;
      if (batch.length < BATCH_USERS && days < BATCH_DAYS) continue;
      yield batch;
      [batch, days] = [[], 0];
    }
    if (batch.length > 0) yield batch;
  }

  /** Leaves out the days up to each user's erasure, and the users who have no later day. */
  async #withoutErased(batch: UserDays[]): Promise<UserDays[]> {
    const { db, catalogs } = this.target.store;
    const erasures = await readErasures(db, catalogs.current.settings, usersOf(batch));
    return batch.flatMap((group) => {
      const erasure = erasures.get(group.user);
      if (!erasure) return group;
      const erasedOn = this.#dayAt(erasure.atMs);
      const values = group.values.filter((value) => dayOf(value) > erasedOn);
      this.#erased += group.values.length - values.length;
      return values.length > 0 ? { user: group.user, values, unlessErasedSinceMs: erasure.writtenMs + 1 } : [];
    });
  }

  /** Gives the number of days that were added. While one batch is being written, the next is prepared. */
  async #writeBatches(): Promise<number> {
    const { store, writer } = this.target;
    const { id: source, name: sourceName } = await this.target.source();
    let [added, done] = [0, 0];
    const writeUser = async ({ user, values, unlessErasedSinceMs = 0 }: UserDays, nowMs: number): Promise<void> => {
      const answer = await writer.submitBrief({
        source,
        sourceName,
        user,
        nowMs,
        command: commandFor(values),
        unlessErasedSinceMs,
      });
      // The write is refused only if the user has been erased since `#withoutErased` looked.
      if (answer.outcome === 'refused') this.#erased += values.length;
      else added += answer.added ?? 0;
    };
    const writeBatch = async (batch: UserDays[], kept: UserDays[]): Promise<void> => {
      const nowMs = store.nowMs();
      await Promise.all(kept.map((group) => writeUser(group, nowMs)));
      done += sum(batch.map(({ values }) => values.length));
      this.#onProgress?.(done, this.rows);
    };
    let writing: Promise<void> | undefined;
    for await (const batch of this.#batches()) {
      const [kept] = await Promise.all([
        this.#withoutErased(batch),
        // With their slots given beforehand, the writer need not find out which of the users are new.
        register(store, usersOf(batch), { exceptErased: true }),
        writing,
      ]);
      writing = writeBatch(batch, kept);
      // A failure is thrown where the promise is awaited. Until then, it must not count as unhandled.
      writing.catch(() => {});
    }
    await writing;
    await store.sync.tryFlush();
    return added;
  }
}
