import { setTimeout as sleep } from 'node:timers/promises';
import { Batcher, batched, type Call, type PutOff } from '../plumbing/batcher.js';
import { chunksOf } from '../plumbing/collections.js';
import { LockTimeout, NothingWritten, quote, RefusedRow } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { coalesced } from '../plumbing/waiting.js';
import { LIST_SIZE } from '../sql/database.js';
import { linesByUser } from '../sql/partitions.js';
import { deleteExpiredReceipts } from '../sql/receipts.js';
import type { Catalog } from '../store/catalog.js';
import { WrongClock } from '../store/clock-check.js';
import { lifetimesIn } from '../store/key-lifetimes.js';
import { restoredMeanwhile } from '../store/restores.js';
import type { Store } from '../store/store.js';
import { type Written, writeBatch, writeNewUsers } from './batch.js';
import { type Group, groupByWallet } from './groups.js';
import type { Forecast } from './member-rows.js';
import type { Answer, Job } from './write.js';

/** While the database works on one batch, this process decides the next. */
const BATCH_CALLS = 128;
const BATCHES_IN_FLIGHT = 4;
/** For each worker of Citus. Its partitions share the calls, and fewer batches are fuller ones. */
const BATCHES_ON_WORKER = 2;
/** Whoever stores this many receipts deletes the expired ones. */
const RECEIPTS_PER_TIDYING = 100;
/** How long a call waits for its user's row, and the longest pause between two tries. */
const LOCK_WAIT_MS = 5000;
const LONGEST_PAUSE_MS = 200;

/** Counts of wins only rise, except in a restore. So they are read again after this long. */
const WINS_KEPT_MS = 5000;

/** One transaction for some groups. */
type Write = (groups: readonly Group[]) => Promise<Written>;

function callsOf(groups: readonly Group[]): Call<Job, Answer>[] {
  return groups.flatMap(({ calls }) => calls);
}

function pausedMs(call: Call<Job, Answer> | undefined): number {
  return call?.item.pausedMs ?? 0;
}

/** Fails the calls whose program or event was deleted, or lost in a restore, while they waited. Gives the others. */
function withoutGone(calls: Call<Job, Answer>[], { sourcesById, deleted }: Catalog): Call<Job, Answer>[] {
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
  readonly #batcher: Batcher<Job, Answer>;
  /** One batch at a time, because each holds the lock on slots. */
  readonly #newUsers: Batcher<Group, null>;
  /** Resolves once the batches so far have been written. New users wait for it, so that slots follow the order of the calls. */
  #earlierBatches: Promise<unknown> = Promise.resolve();
  readonly #forecast: Forecast = { most: 'members' };
  #seenWins = new Map<string, number>();
  #seenWinsUntilMs = -Infinity;
  /** The one transaction that waits for the lock on stock, while there is one. */
  #waitingForStock: Promise<void> | undefined;
  #untidiedReceipts = 0;
  readonly #tidy = coalesced(async () => {
    this.#untidiedReceipts = 0;
    const { db, catalogs, nowMs, onError } = this.#store;
    await deleteExpiredReceipts(db, nowMs(), lifetimesIn(catalogs.current)).catch(onError);
  });
  /** The latest tidying. No batch waits for it, because a batch holds its users. */
  #tidying: Promise<void> | undefined;

  constructor(store: Store) {
    this.#store = store;
    const { db } = store;
    this.#batcher = new Batcher({
      maxCalls: BATCH_CALLS,
      maxInFlight: db.serverOf ? BATCHES_ON_WORKER : BATCHES_IN_FLIGHT,
      // SQLite has one writer, and a commit costs it the same however much it holds.
      ...(db.engine === 'sqlite' && { maxCalls: LIST_SIZE, maxInFlight: 1 }),
      lines: linesByUser(db, ({ user }) => user),
      keyOf: ({ user }) => user,
      run: (calls, putOff) => this.#run(calls, putOff),
    });
    const writeFirst = async (groups: Group[]): Promise<null[]> => {
      // The calls that this leaves open go back to the other batches.
      await this.#write(groups, this.#writing(writeNewUsers), () => {});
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

  submit(job: Job): Promise<Answer> {
    if (this.waiting >= limits.waitingCalls)
      this.#store.failures.note('overloaded', 'Writes come faster than SQL takes them.');
    const { catalogs, clock } = this.#store;
    job.sourceName ??= catalogs.current.sourcesById.get(job.source)?.name;
    if (!clock.isWrong) return this.#batcher.submit(job);
    // The job has its time already, and the clock may be right again when its batch is written.
    return clock.requireRight().then(() => this.#batcher.submit(job));
  }

  async drain(): Promise<void> {
    await this.#batcher.drain();
    await this.#tidying;
  }

  async #run(calls: Call<Job, Answer>[], putOff: PutOff<Job, Answer>): Promise<void> {
    const earlier = this.#earlierBatches;
    const onWritten = (written: Written): void => this.#putOff(written, earlier, putOff);
    const catalog = this.#store.catalogs.current;
    const groups = groupByWallet(withoutGone(calls, catalog), catalog);
    // Winners who have found the stock locked wait for it in a transaction of their own, so that they get their turn. One
    // such at a time, so that a lock that does not end holds up nobody else.
    const winners = this.#waitingForStock ? [] : groups.filter((group) => group.calls[0]?.item.waitsForStock);
    const others = winners.length > 0 ? groups.filter((group) => !winners.includes(group)) : groups;
    const writing = others.length > 0 ? this.#write(others, this.#writing(writeBatch), onWritten) : undefined;
    // On Citus, one worker's new users must not wait for another worker.
    if (!this.#store.db.serverOf) this.#earlierBatches = Promise.allSettled([earlier, writing]).then(() => {});
    const waiting = winners.length > 0 && this.#writeWinners(winners, onWritten);
    if (waiting) this.#waitingForStock = waiting;
    try {
      await writing;
    } finally {
      // Before a failure is raised, which would be taken for the winners' too.
      await waiting;
    }
    if (this.#untidiedReceipts >= RECEIPTS_PER_TIDYING) this.#tidying = this.#tidy();
  }

  /** They fail by themselves, because the rest of their batch is written apart from them. */
  async #writeWinners(winners: readonly Group[], onWritten: (written: Written) => void): Promise<void> {
    try {
      await this.#write(winners, this.#writing(writeBatch, true), onWritten);
    } catch (error) {
      for (const call of callsOf(winners)) call.reject(error);
    } finally {
      this.#waitingForStock = undefined;
    }
  }

  #writing(write: typeof writeBatch, waitsForStock = false): Write {
    if (performance.now() > this.#seenWinsUntilMs) {
      this.#seenWins = new Map();
      this.#seenWinsUntilMs = performance.now() + WINS_KEPT_MS;
    }
    return (groups) =>
      write(this.#store, groups, { seenWins: this.#seenWins, waitsForStock, forecast: this.#forecast });
  }

  /** Answers the groups that it can. `onWritten` sees to the others. */
  async #write(groups: readonly Group[], write: Write, onWritten: (written: Written) => void): Promise<void> {
    const { stats, failures } = this.#store;
    let written: Written;
    try {
      written = await write(groups);
    } catch (error) {
      if (error instanceof RefusedRow)
        return this.#isolate(groups, error, (half) => this.#write(half, write, onWritten));
      if (!(error instanceof WrongClock)) failures.note('writes_failing', error);
      throw error;
    }
    const { answered, spilledReceipts } = written;
    this.#untidiedReceipts += spilledReceipts;
    if (answered.length > 0) stats.batches++;
    if (written.stored) failures.end('writes_failing');
    for (const { group, answers } of answered) {
      stats.batchedCalls += answers.length;
      answers.forEach((answer, index) => void this.#answer(group.calls[index] as Call<Job, Answer>, answer));
    }
    onWritten(written);
  }

  /** Halves a batch until the member whose rows the database refuses is alone. */
  async #isolate(groups: readonly Group[], error: RefusedRow, write: (half: Group[]) => Promise<void>): Promise<void> {
    if (groups.length === 1) for (const call of callsOf(groups)) this.#answer(call, error);
    else for (const half of chunksOf(groups, Math.ceil(groups.length / 2))) await write(half);
  }

  #putOff({ locked, awaitingStock, newUsers }: Written, earlier: Promise<unknown>, putOff: PutOff<Job, Answer>): void {
    if (newUsers.length > 0)
      putOff(
        callsOf(newUsers),
        earlier.then(() => this.#register(newUsers)),
      );
    for (const group of locked) this.#tryAgainSoon(group, putOff);
    for (const { item } of callsOf(awaitingStock)) item.waitsForStock = true;
    if (awaitingStock.length > 0) putOff(callsOf(awaitingStock), this.#waitingForStock ?? Promise.resolve());
  }

  /** Each group fails by itself, because the others can be in another transaction. */
  #register(groups: readonly Group[]): Promise<unknown> {
    return Promise.all(
      groups.map((group) =>
        this.#newUsers.submit(group).catch((error) => {
          for (const call of group.calls) call.reject(error);
        }),
      ),
    );
  }

  /** Most locks are another process's batch, and end within milliseconds. A call that has waited its time fails. */
  #tryAgainSoon({ user, calls }: Group, putOff: PutOff<Job, Answer>): void {
    const longestMs = pausedMs(calls[0]);
    if (longestMs > LOCK_WAIT_MS / 5)
      this.#store.failures.note('user_locked', "Calls wait for a user's row that another transaction has locked.");
    const patient = calls.filter((call) => pausedMs(call) < LOCK_WAIT_MS);
    for (const call of calls) if (!patient.includes(call)) call.reject(new LockTimeout(`user ${quote(user)}`));
    const pauseMs = Math.min(LONGEST_PAUSE_MS, 1 + longestMs / 2);
    for (const call of patient) call.item.pausedMs = pausedMs(call) + pauseMs;
    if (patient.length > 0) putOff(patient, sleep(pauseMs));
  }

  #answer(call: Call<Job, Answer>, answer: Answer | Error): void {
    if (answer instanceof Error) {
      call.reject(answer);
      return;
    }
    if (typeof answer !== 'number' && !call.item.dryRun)
      this.#store.stats[answer.replayed ? 'duplicate' : answer.outcome]++;
    call.resolve(answer);
  }
}
