import { setImmediate } from 'node:timers/promises';
import type { Writer } from '../members/writer.js';
import { chunksOf, sum } from '../plumbing/collections.js';
import { partlyWritten } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import type { OnProgress } from '../plumbing/progress.js';
import { todayOf } from '../rules/member/member.js';
import type { Rules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import type { Mark } from '../rules/streaks/marks.js';
import { readErasures } from '../sql/erasures.js';
import { register } from '../store/registration.js';
import type { Store } from '../store/store.js';
import { type EpochDay, earlier, formatDay, later, NO_END, NO_START, plus } from '../time/days.js';
import type { ImportSummary } from './api.js';
import { BulkImport } from './bulk-import.js';
import { LeftOutRows } from './left-out.js';
import { Spool } from './spool.js';
import { commandFor, dayOf, type UserDays, usersOf, valueFor } from './user-days.js';

/** The most that is handed to the writer at once. It is small enough to leave room for live check-ins. */
const BATCH_USERS = 500;
const BATCH_DAYS = 25_000;
/** From so many users on, an import writes the new ones in bulk. A smaller one gains little, and leaves its users cached. */
const BULK_USERS = 1000;
/** An import waits for the fold when boards and reports are further behind than this, so that the outbox stays small. */
const FOLD_LAG_MS = 3000;
export const PREVIEW_ROWS = 5;

/** The lines of a summary that say how the input was read. */
export type Understood = ImportSummary['understood'];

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

/** Days that are gathered first and written afterwards, so that bad input leaves nothing behind. */
export class DayImport {
  readonly target: ImportTarget;
  readonly tomorrow: EpochDay;
  readonly leftOut = new LeftOutRows();
  preview: NonNullable<ImportSummary['preview']> = [];
  rows = 0;
  first: EpochDay = NO_END;
  last: EpochDay = NO_START;
  readonly #onProgress: OnProgress | undefined;
  readonly #spool = new Spool();
  #addedDays = 0;

  constructor(target: ImportTarget, onProgress?: OnProgress) {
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
    this.leftOut.addBad(where, `${formatDay(day)} is later than tomorrow (${formatDay(this.tomorrow)}).`);
  }

  /** The caller has checked the id, and that the day is not too late. */
  add(user: string, day: EpochDay, mark: Mark = 'checked', where = 'a bitmap'): void {
    if (this.rows++ < PREVIEW_ROWS) this.preview.push({ where, user, day: formatDay(day) });
    this.first = earlier(this.first, day);
    this.last = later(this.last, day);
    this.#spool.add(user, valueFor(day, mark));
  }

  /** A reader calls this after each page of its input. It reports the progress, and lets the process do its other work. */
  async afterPage(): Promise<void> {
    this.#onProgress?.(this.rows + this.leftOut.bad, null);
    await setImmediate();
  }

  /** Gives the number of days that are new. One that is there already adds nothing, so an import can be run again. */
  async write(): Promise<number> {
    await this.#writeBatches().catch((error) => Promise.reject(partlyWritten(error)));
    return this.#addedDays;
  }

  /** In place of `write`. It only counts the rows of erased users. */
  async dryRun(): Promise<null> {
    for await (const batch of this.#batches()) await this.#withoutErased(batch);
    return null;
  }

  close(): void {
    this.#spool.close();
  }

  #dayAt(instantMs: number): EpochDay {
    return todayOf({ timeZone: null }, this.target.rules, instantMs).day;
  }

  async *#batches(bulk?: BulkImport): AsyncGenerator<UserDays[]> {
    let [batch, days]: [UserDays[], number] = [[], 0];
    for await (const groups of this.#spool.groups()) {
      for (const group of groups) {
        batch.push(group);
        days += group.values.length;
        if (batch.length < (bulk?.batchUsers ?? BATCH_USERS) && days < BATCH_DAYS) continue;
        yield batch;
        [batch, days] = [[], 0];
      }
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
      this.leftOut.add('erased', group.values.length - values.length);
      return values.length > 0 ? { user: group.user, values, unlessErasedSinceMs: erasure.writtenMs + 1 } : [];
    });
  }

  /** Gives the batch's new users their slots, and gives the users whose days are still to be written. */
  async #register(batch: UserDays[], bulk: BulkImport | undefined, onSlotsGiven: () => void): Promise<UserDays[]> {
    if (!bulk) {
      // With their slots given beforehand, the writer need not find out which of the users are new.
      await register(this.target.store, usersOf(batch), { exceptErased: true });
      return batch;
    }
    const { addedDays, rest } = await bulk.write(batch, onSlotsGiven);
    this.#addedDays += addedDays;
    return rest;
  }

  async #writeEach(users: UserDays[], { id: source, name: sourceName }: Source): Promise<void> {
    const { store, writer } = this.target;
    for (const some of chunksOf(users, BATCH_USERS)) {
      const nowMs = store.nowMs();
      const writes = some.map(async ({ user, values, unlessErasedSinceMs = 0 }) => {
        const command = commandFor(values);
        const answer = await writer.submitBrief({ source, sourceName, user, nowMs, command, unlessErasedSinceMs });
        // The write is refused only if the user has been erased since `#withoutErased` looked.
        if (answer.outcome === 'refused') this.leftOut.add('erased', values.length);
        else this.#addedDays += answer.added ?? 0;
      });
      await Promise.all(writes);
    }
  }

  /** Two batches are under way at once. The second begins when the first has its slots, so that slots follow the input. */
  async #writeBatches(): Promise<void> {
    const { store } = this.target;
    const source = await this.target.source();
    const bulk = this.users >= BULK_USERS ? new BulkImport(store, source) : undefined;
    let done = 0;
    let writing = Promise.resolve();
    const writeBatch = async (batch: UserDays[], earlier: Promise<void>, onSlotsGiven: () => void): Promise<void> => {
      const rest = await this.#register(batch, bulk, onSlotsGiven);
      onSlotsGiven();
      const [kept] = await Promise.all([this.#withoutErased(rest), earlier]);
      await this.#writeEach(kept, source);
      done += sum(batch.map(({ values }) => values.length));
      this.#onProgress?.(done, this.rows);
    };
    try {
      for await (const batch of this.#batches(bulk)) {
        const earlier = writing;
        await new Promise<void>((onSlotsGiven, onFailure) => {
          writing = writeBatch(batch, earlier, onSlotsGiven);
          writing.catch(onFailure);
        }).finally(() => earlier);
        // This lets the batch leave for the server before the next is read. On SQLite it lets the process do its other work.
        await setImmediate();
        if (bulk && store.sync.lagMs > FOLD_LAG_MS) await store.sync.tryFlush();
      }
    } catch (error) {
      // Nothing is written after the import has failed.
      await writing.catch(() => {});
      throw error;
    }
    await writing;
    await store.sync.tryFlush();
  }
}
