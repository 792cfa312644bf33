import { setTimeout as sleep } from 'node:timers/promises';
import { Batcher, batched, type Call, type PutOff } from '../plumbing/batcher.js';
import { chunksOf } from '../plumbing/collections.js';
import { LockTimeout, NothingWritten, quote, RefusedRow } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { coalesced } from '../plumbing/waiting.js';
import type { WriteResult } from '../rules/results.js';
import { LIST_SIZE } from '../sql/database.js';
import { linesByUser } from '../sql/partitions.js';
import { COUNTER_WAIT_SECONDS, type PlaceCounter } from '../sql/places.js';
import { deleteExpiredReceipts } from '../sql/receipts.js';
import type { Catalog } from '../store/catalog.js';
import { WrongClock } from '../store/clock-check.js';
import { lifetimesIn } from '../store/key-lifetimes.js';
import { restoredMeanwhile } from '../store/restores.js';
import type { Store } from '../store/store.js';
import { type BatchOptions, type Written, writeBatch, writeNewUsers } from './batch.js';
import { type Group, groupByWallet } from './groups.js';
import type { LastBatch } from './member-rows.js';
import { StuckCounters } from './places.js';
import type { Answer, Write } from './write.js';

/** While the database works on one batch, this process decides the next. */
const BATCH_CALLS = 128;
const BATCHES_IN_FLIGHT = 4;
/** For each server of partitions. Calls are spread over those, so more batches at once would each be nearly empty. */
const BATCHES_PER_SERVER = 2;
/** After storing this many receipts that expire, a process deletes the expired ones. So the table stays small without a worker. */
const RECEIPTS_PER_TIDYING = 100;
/** How long a call waits for its user's row or for its place, and the longest pause between two tries. */
const LOCK_WAIT_MS = 5000;
const LONGEST_PAUSE_MS = 200;

/** A prize that is gone stays gone, except in a restore. So the counts are read again after this long. */
const WINS_KEPT_MS = 5000;

function callsOf(groups: readonly Group[]): Call<Write, Answer>[] {
  return groups.flatMap(({ calls }) => calls);
}

function rejectAll(groups: readonly Group[], error: unknown): void {
  for (const call of callsOf(groups)) call.reject(error);
}

function pausedMs(call: Call<Write, Answer> | undefined): number {
  return call?.item.pausedMs ?? 0;
}

/** Fails the calls that have waited their time for the lock on `what`. Gives the others, with one more pause counted. */
function stillPatient(calls: readonly Call<Write, Answer>[], pauseMs: number, what: string): Call<Write, Answer>[] {
  const patient = calls.filter((call) => pausedMs(call) < LOCK_WAIT_MS);
  for (const call of calls) if (!patient.includes(call)) call.reject(new LockTimeout(what));
  for (const call of patient) call.item.pausedMs = pausedMs(call) + pauseMs;
  return patient;
}

/** Fails the calls whose program or event was deleted, or lost in a restore, while they waited. Gives the others. */
function withoutGone(calls: Call<Write, Answer>[], { sourcesById, deleted }: Catalog): Call<Write, Answer>[] {
  return calls.filter((call) => {
    const { source, sourceName } = call.item;
    if (deleted.has(source))
      call.reject(new NothingWritten('not_found', 'The program or event has just been deleted.', ''));
    else if (sourceName === undefined || sourcesById.get(source)?.name !== sourceName) call.reject(restoredMeanwhile());
    else return true;
    return false;
  });
}

/** The write path. Calls that arrive together share a transaction, and each is answered after its commit. */
export class Writer {
  readonly #store: Store;
  readonly #batcher: Batcher<Write, Answer>;
  /** One batch at a time, because each holds the lock on slots. */
  readonly #newUsers: Batcher<Group, null>;
  /** Resolves once the batches so far have been written. New users wait for it, so that slots follow the order of the calls. */
  #earlierBatches: Promise<unknown> = Promise.resolve();
  readonly #lastBatch: LastBatch = { mostLacked: 'nothing' };
  #seenWins = new Map<string, number>();
  #seenWinsUntilMs = -Infinity;
  /** The one transaction that waits for the lock on stock, while there is one. */
  #waitingForStock: Promise<void> | undefined;
  readonly #stuckCounters: StuckCounters;
  #lastOrder = 0;
  #untidiedReceipts = 0;
  readonly #tidy = coalesced(async () => {
    this.#untidiedReceipts = 0;
    const { db, catalogs, nowMs, onError } = this.#store;
    await deleteExpiredReceipts(db, nowMs(), lifetimesIn(catalogs.current)).catch(onError);
  });
  /** The latest tidying. No batch waits for it, because its users' next calls would wait too. */
  #tidying: Promise<void> | undefined;

  constructor(store: Store) {
    this.#store = store;
    const { db } = store;
    this.#stuckCounters = new StuckCounters(db);
    this.#batcher = new Batcher({
      maxCalls: BATCH_CALLS,
      maxInFlight: db.serverOf ? BATCHES_PER_SERVER : BATCHES_IN_FLIGHT,
      // SQLite has one writer, and a commit costs it the same however much it holds.
      ...(db.engine === 'sqlite' && { maxCalls: LIST_SIZE, maxInFlight: 1 }),
      lines: linesByUser(db, ({ user }) => user),
      keyOf: ({ user }) => user,
      run: (calls, putOff) => this.#run(calls, putOff),
    });
    const writeFirst = async (groups: Group[]): Promise<null[]> => {
      // Any call that this does not answer goes back to an ordinary batch, from which it was put off.
      await this.#write(groups, writeNewUsers, () => {});
      return groups.map(() => null);
    };
    this.#newUsers = batched(
      LIST_SIZE,
      1,
      writeFirst,
      linesByUser(db, ({ user }) => user),
    );
  }

  get waiting(): number {
    return this.#batcher.waiting;
  }

  submit(write: Write): Promise<WriteResult> {
    return this.#submit(write) as Promise<WriteResult>;
  }

  /** For work in bulk, such as imports and events. It saves working out a status, and is not counted by outcome in `stats`. */
  submitBrief(write: Write): Promise<Answer> {
    write.isBrief = true;
    return this.#submit(write);
  }

  async drain(): Promise<void> {
    await this.#batcher.drain();
    await this.#tidying;
  }

  #submit(write: Write): Promise<Answer> {
    const { catalogs, clock, failures } = this.#store;
    if (this.waiting >= limits.waitingCalls) failures.note('overloaded', 'Writes come faster than SQL takes them.');
    const source = catalogs.current.sourcesById.get(write.source);
    write.sourceName ??= source?.name;
    if (source?.rules.hasPlaces) write.order = ++this.#lastOrder;
    if (!clock.isWrong) return this.#batcher.submit(write);
    // The write has its time from a clock that was found wrong. Check now: by its batch, the clock may have been set right.
    return clock.requireRight().then(() => this.#batcher.submit(write));
  }

  async #run(calls: Call<Write, Answer>[], putOff: PutOff<Write, Answer>): Promise<void> {
    const earlier = this.#earlierBatches;
    const onWritten = (written: Written): void => this.#putOff(written, earlier, putOff);
    const catalog = this.#store.catalogs.current;
    const groups = groupByWallet(withoutGone(calls, catalog), catalog);
    // Winners who have found the stock locked wait for it in a transaction of their own, so that they get it in the end.
    // There is only one such transaction at a time, so that a lock that is never released holds up nobody else.
    const winners = this.#waitingForStock ? [] : groups.filter((group) => group.calls[0]?.item.waitsForStock);
    const others = winners.length > 0 ? groups.filter((group) => !winners.includes(group)) : groups;
    const writing = others.length > 0 ? this.#write(others, writeBatch, onWritten) : undefined;
    // With partitions, one server's new users must not wait for another server.
    if (!this.#store.db.serverOf) this.#earlierBatches = Promise.allSettled([earlier, writing]).then(() => {});
    const waiting = winners.length > 0 && this.#writeWinners(winners, onWritten);
    if (waiting) this.#waitingForStock = waiting;
    try {
      await writing;
    } finally {
      // If this throws, the batcher fails every call that is still open. So the winners must have their answers first.
      await waiting;
    }
    if (this.#untidiedReceipts >= RECEIPTS_PER_TIDYING) this.#tidying = this.#tidy();
  }

  /** They fail by themselves, because the rest of their batch is written apart from them. */
  async #writeWinners(winners: readonly Group[], onWritten: (written: Written) => void): Promise<void> {
    try {
      await this.#write(winners, writeBatch, onWritten, true);
    } catch (error) {
      rejectAll(winners, error);
    } finally {
      this.#waitingForStock = undefined;
    }
  }

  #optionsOf(waitsForStock: boolean): BatchOptions {
    if (performance.now() > this.#seenWinsUntilMs) {
      this.#seenWins = new Map();
      this.#seenWinsUntilMs = performance.now() + WINS_KEPT_MS;
    }
    return {
      seenWins: this.#seenWins,
      waitsForStock,
      lastBatch: this.#lastBatch,
      stuckCounters: this.#stuckCounters,
      awaitedCounters: [],
    };
  }

  /** Answers the groups that it can. `onWritten` sees to those that must wait. */
  async #write(
    groups: readonly Group[],
    transaction: typeof writeBatch,
    onWritten: (written: Written) => void,
    waitsForStock = false,
  ): Promise<void> {
    const { stats, failures } = this.#store;
    const options = this.#optionsOf(waitsForStock);
    let written: Written;
    try {
      written = await transaction(this.#store, groups, options);
    } catch (error) {
      if (error instanceof LockTimeout && options.awaitedCounters.length > 0) {
        // This time the check-ins that need those counters will leave the batch.
        for (const counter of options.awaitedCounters) this.#stuckCounters.add(counter);
        return this.#write(groups, transaction, onWritten, waitsForStock);
      }
      if (!(error instanceof RefusedRow)) {
        if (!(error instanceof WrongClock)) failures.note('writes_failing', error);
        throw error;
      }
      // Halve the batch until the user whose rows the database refuses is alone.
      if (groups.length === 1) return rejectAll(groups, error);
      for (const half of chunksOf(groups, Math.ceil(groups.length / 2)))
        await this.#write(half, transaction, onWritten, waitsForStock);
      return;
    }
    this.#untidiedReceipts += written.expiringReceipts;
    if (written.storedAnything) failures.end('writes_failing');
    const callsBefore = stats.batchedCalls;
    for (const { group, answers } of written.answered)
      answers.forEach((answer, index) => void this.#answer(group.calls[index] as Call<Write, Answer>, answer));
    if (stats.batchedCalls > callsBefore) stats.batches++;
    onWritten(written);
  }

  #answer(call: Call<Write, Answer>, answer: Answer | Error): void {
    const { stats } = this.#store;
    const { dryRun, isBrief } = call.item;
    if (!dryRun) stats.batchedCalls++;
    if (answer instanceof Error) {
      call.reject(answer);
      return;
    }
    if (!dryRun && !isBrief) stats[answer.replayed ? 'duplicate' : answer.outcome]++;
    call.resolve(answer);
  }

  #putOff({ answered, waiting }: Written, earlier: Promise<unknown>, putOff: PutOff<Write, Answer>): void {
    for (const { group, answers } of answered)
      if (answers.length < group.calls.length) putOff(group.calls.slice(answers.length), Promise.resolve());
    const { row, stockLock, slot, place } = waiting;
    if (slot.length > 0) {
      const registered = earlier.then(() => this.#register(slot));
      putOff(callsOf(slot), registered);
    }
    for (const group of row) this.#tryAgainSoon(group, putOff);
    for (const [group, counter] of place) this.#waitForCounter(group, counter, putOff);
    for (const { item } of callsOf(stockLock)) item.waitsForStock = true;
    if (stockLock.length > 0) putOff(callsOf(stockLock), this.#waitingForStock ?? Promise.resolve());
  }

  /** Each group fails by itself, because the others can be in another transaction. */
  #register(groups: readonly Group[]): Promise<unknown> {
    return Promise.all(groups.map((group) => this.#newUsers.submit(group).catch((error) => rejectAll([group], error))));
  }

  /** Most locks are another process's batch, and end within milliseconds. */
  #tryAgainSoon({ user, calls }: Group, putOff: PutOff<Write, Answer>): void {
    const longestMs = pausedMs(calls[0]);
    if (longestMs > LOCK_WAIT_MS / 5)
      this.#store.failures.note('user_locked', "Calls wait for a user's row that another transaction has locked.");
    const pauseMs = Math.min(LONGEST_PAUSE_MS, 1 + longestMs / 2);
    const patient = stillPatient(calls, pauseMs, `user ${quote(user)}`);
    if (patient.length > 0) putOff(patient, sleep(pauseMs));
  }

  #waitForCounter({ calls }: Group, counter: PlaceCounter, putOff: PutOff<Write, Answer>): void {
    const { catalogs, failures } = this.#store;
    const what = `the places of ${catalogs.current.sourcesById.get(counter.source)?.name}`;
    const patient = stillPatient(calls, COUNTER_WAIT_SECONDS * 1000, what);
    if (patient.length < calls.length) failures.note('writes_failing', new LockTimeout(what));
    if (patient.length > 0) putOff(patient, this.#stuckCounters.tryAgain(counter));
  }
}
