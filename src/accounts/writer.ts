import { setTimeout as sleep } from 'node:timers/promises';
import { Batcher, type Call, type PutOff } from '../plumbing/batcher.js';
import { chunksOf } from '../plumbing/collections.js';
import { DaybitError, LockTimeout, quote, RefusedRow } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { coalesced } from '../plumbing/waiting.js';
import { LIST_SIZE } from '../sql/database.js';
import { deleteExpiredReceipts } from '../sql/receipts.js';
import type { Catalog } from '../store/catalog.js';
import type { Store } from '../store/store.js';
import { type Written, writeBatch } from './batch.js';
import { type Group, groupByWallet } from './groups.js';
import type { Answer, Job } from './job.js';
import { type MemberName, Registrar } from './registrar.js';

/** While the database works on one batch, this process decides the next. */
const BATCH_CALLS = 128;
const BATCHES_IN_FLIGHT = 4;
/** Whoever stores this many receipts deletes the expired ones. */
const RECEIPTS_PER_TIDYING = 100;
/** How long a call waits for its user's row, and the longest pause between two tries. */
const LOCK_WAIT_MS = 5000;
const LONGEST_PAUSE_MS = 200;

function callsOf(groups: readonly Group[]): Call<Job, Answer>[] {
  return groups.flatMap(({ calls }) => calls);
}

function membersOf(groups: readonly Group[]): MemberName[] {
  return groups.flatMap(({ sources, user }) => sources.map((source) => ({ source, user })));
}

function pausedMs(call: Call<Job, Answer> | undefined): number {
  return call?.item.pausedMs ?? 0;
}

/** Fails the calls whose program or event was deleted while they waited, and gives the others. */
function withoutDeleted(calls: Call<Job, Answer>[], { deleted }: Catalog): Call<Job, Answer>[] {
  for (const call of calls.filter(({ item }) => deleted.has(item.source)))
    call.reject(new DaybitError('not_found', 'The program or event has just been deleted. Nothing was written.'));
  return calls.filter(({ item }) => !deleted.has(item.source));
}

/** The write path. Calls that arrive together share a transaction, and each is answered after its commit. */
export class Writer {
  readonly registrar: Registrar;
  readonly #store: Store;
  readonly #batcher: Batcher<Job, Answer>;
  /** Resolves once the batches so far have been written. New users wait for it, so that slots follow the order of the calls. */
  #earlierBatches: Promise<unknown> = Promise.resolve();
  readonly #seenWins = new Map<string, number>();
  /** The one transaction that waits for the lock on stock, while there is one. */
  #waitingForStock: Promise<void> | undefined;
  #untidiedReceipts = 0;
  readonly #tidy = coalesced(async () => {
    this.#untidiedReceipts = 0;
    await deleteExpiredReceipts(this.#store.db, this.#store.nowMs());
  });

  constructor(store: Store) {
    this.#store = store;
    this.registrar = new Registrar(store.db);
    this.#batcher = new Batcher({
      maxCalls: BATCH_CALLS,
      // SQLite has one writer, and a commit costs it the same however much it holds.
      ...(store.db.engine === 'sqlite' ? { maxCalls: LIST_SIZE, maxInFlight: 1 } : { maxInFlight: BATCHES_IN_FLIGHT }),
      keyOf: ({ user }) => user,
      run: (calls, putOff) => this.#run(calls, putOff),
    });
  }

  get waiting(): number {
    return this.#batcher.waiting;
  }

  submit(job: Job): Promise<Answer> {
    if (this.waiting >= limits.waitingCalls)
      this.#store.troubles.note('overloaded', 'Writes come faster than SQL takes them.');
    return this.#batcher.submit(job);
  }

  drain(): Promise<void> {
    return this.#batcher.drain();
  }

  async #run(calls: Call<Job, Answer>[], putOff: PutOff<Job, Answer>): Promise<void> {
    const earlier = this.#earlierBatches;
    const onWritten = (written: Written): void => this.#putOff(written, earlier, putOff);
    const catalog = this.#store.catalogs.current;
    const groups = groupByWallet(catalog.deleted.size > 0 ? withoutDeleted(calls, catalog) : calls, catalog);
    // Winners who have found the stock locked wait for it in a transaction of their own, so that they get their turn. One
    // such at a time, so that a lock that does not end holds up nobody else.
    const winners = this.#waitingForStock ? [] : groups.filter((group) => group.calls[0]?.item.waitsForStock);
    const others = winners.length > 0 ? groups.filter((group) => !winners.includes(group)) : groups;
    const writing = others.length > 0 ? this.#write(others, onWritten) : undefined;
    this.#earlierBatches = Promise.allSettled([earlier, writing]).then(() => {});
    const waiting = winners.length > 0 && this.#writeWinners(winners, onWritten);
    if (waiting) this.#waitingForStock = waiting;
    try {
      await writing;
    } finally {
      // Before a failure is raised, which would be taken for the winners' too.
      await waiting;
    }
    if (this.#untidiedReceipts >= RECEIPTS_PER_TIDYING) await this.#tidy().catch(this.#store.onError);
  }

  /** They fail by themselves, because the rest of their batch is written apart from them. */
  async #writeWinners(winners: readonly Group[], onWritten: (written: Written) => void): Promise<void> {
    try {
      await this.#write(winners, onWritten, true);
    } catch (error) {
      for (const call of callsOf(winners)) call.reject(error);
    } finally {
      this.#waitingForStock = undefined;
    }
  }

  /** Answers the groups that it can. `onWritten` sees to the others. */
  async #write(groups: readonly Group[], onWritten: (written: Written) => void, waitsForStock = false): Promise<void> {
    const { stats, troubles } = this.#store;
    let written: Written;
    try {
      written = await writeBatch(this.#store, groups, { seenWins: this.#seenWins, waitsForStock });
    } catch (error) {
      if (error instanceof RefusedRow) return this.#isolate(groups, error, onWritten);
      troubles.note('writes_failing', error);
      throw error;
    }
    const { answered, spilledReceipts } = written;
    this.#untidiedReceipts += spilledReceipts;
    if (answered.length > 0) stats.batches++;
    if (written.stored) troubles.end('writes_failing');
    for (const { group, answers } of answered) {
      stats.batchedCalls += answers.length;
      answers.forEach((answer, index) => void this.#answer(group.calls[index] as Call<Job, Answer>, answer));
    }
    onWritten(written);
  }

  /** Halves a batch until the member whose rows the database refuses is alone. */
  async #isolate(groups: readonly Group[], error: RefusedRow, onWritten: (written: Written) => void): Promise<void> {
    if (groups.length === 1) for (const call of callsOf(groups)) this.#answer(call, error);
    else for (const half of chunksOf(groups, Math.ceil(groups.length / 2))) await this.#write(half, onWritten);
  }

  #putOff(
    { locked, awaitingStock, newUsers, knownUsers }: Written,
    earlier: Promise<unknown>,
    putOff: PutOff<Job, Answer>,
  ): void {
    if (newUsers.length > 0)
      putOff(
        callsOf(newUsers),
        earlier.then(() => this.registrar.addNew(membersOf(newUsers))),
      );
    // A known user who has been registered once and still has no row is being held by another transaction, too.
    const isJoining = ({ calls }: Group): boolean => calls[0]?.item.pausedMs === undefined;
    for (const group of knownUsers.filter((known) => !isJoining(known)))
      this.#tryAgainSoon(group, putOff, () => this.registrar.addKnown(membersOf([group])));
    const joining = knownUsers.filter(isJoining);
    for (const { item } of callsOf(joining)) item.pausedMs ??= 0;
    if (joining.length > 0) putOff(callsOf(joining), this.registrar.addKnown(membersOf(joining)));

    for (const group of locked) this.#tryAgainSoon(group, putOff);
    for (const { item } of callsOf(awaitingStock)) item.waitsForStock = true;
    if (awaitingStock.length > 0) putOff(callsOf(awaitingStock), this.#waitingForStock ?? Promise.resolve());
  }

  /** Most locks are another process's batch, and end within milliseconds. A call that has waited its time fails. */
  #tryAgainSoon({ user, calls }: Group, putOff: PutOff<Job, Answer>, beforehand?: () => Promise<void>): void {
    const longestMs = pausedMs(calls[0]);
    if (longestMs > LOCK_WAIT_MS / 5)
      this.#store.troubles.note('user_locked', "Calls wait for a user's row that another transaction has locked.");
    const patient = calls.filter((call) => pausedMs(call) < LOCK_WAIT_MS);
    for (const call of calls) if (!patient.includes(call)) call.reject(new LockTimeout(`user ${quote(user)}`));
    const pauseMs = Math.min(LONGEST_PAUSE_MS, 1 + longestMs / 2);
    for (const call of patient) call.item.pausedMs = pausedMs(call) + pauseMs;
    if (patient.length > 0) putOff(patient, sleep(pauseMs).then(beforehand));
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
