import { Batcher, type Call } from '../core/batcher.js';
import { groupBy } from '../core/collections.js';
import { DaybitError } from '../core/errors.js';
import type { Slot } from '../core/slots.js';
import { coalesced } from '../core/waiting.js';
import { LIST_SIZE } from '../sql/database.js';
import { createMembers, readMembers } from '../sql/members.js';
import { deleteExpiredReceipts } from '../sql/receipts.js';
import { registerUsers } from '../sql/users.js';
import type { Store } from '../store/store.js';
import { type Group, groupByMember, writeBatch } from './batch.js';
import type { Answer, Job } from './job.js';

/** While the database works on one batch, this process decides the next. */
const BATCH_CALLS = 128;
const BATCHES_IN_FLIGHT = 4;
/** Whoever stores this many receipts deletes the expired ones. */
const RECEIPTS_PER_TIDYING = 100;

/** The write path. Calls that arrive together share a transaction, and each is answered after its commit. */
export class Writer {
  readonly #store: Store;
  readonly #batcher: Batcher<Job, Answer>;
  /** Batches register their new users in turn, so that slots follow the order of the calls. */
  #registered: Promise<unknown> = Promise.resolve();
  #untidiedReceipts = 0;
  readonly #tidy = coalesced(async () => {
    this.#untidiedReceipts = 0;
    await deleteExpiredReceipts(this.#store.db, this.#store.nowMs());
  });

  constructor(store: Store) {
    this.#store = store;
    this.#batcher = new Batcher({
      maxCalls: BATCH_CALLS,
      // SQLite has one writer, and a commit costs it the same however much it holds.
      ...(store.db.engine === 'sqlite' ? { maxCalls: LIST_SIZE, maxInFlight: 1 } : { maxInFlight: BATCHES_IN_FLIGHT }),
      keyOf: ({ user }) => user,
      run: (calls) => this.#run(calls),
    });
  }

  get waiting(): number {
    return this.#batcher.waiting;
  }

  submit(job: Job): Promise<Answer> {
    return this.#batcher.submit(job);
  }

  drain(): Promise<void> {
    return this.#batcher.drain();
  }

  /**
   * Gives members their rows, in a short transaction of its own. The main one then locks only rows that exist: locking
   * a missing row and inserting it is what deadlocks.
   */
  register(members: readonly { source: number; user: string }[]): Promise<void> {
    return this.#store.db.transaction(async (tx) => {
      const users = members.map(({ user }) => user);
      const missing = [...groupBy(members, ({ source }) => source)];
      const [slots, ...present] = await Promise.all([
        registerUsers(tx, users),
        ...missing.map(([source, wanted]) =>
          readMembers(
            tx,
            source,
            wanted.map(({ user }) => user),
          ),
        ),
      ]);
      for (const [index, [source, wanted]] of missing.entries()) {
        const have = new Set(present[index]?.map(({ user }) => user));
        const fresh = wanted.filter(({ user }) => !have.has(user));
        createMembers(
          tx,
          fresh.map(({ user }) => ({ source, user, slot: slots.get(user) as Slot })),
        );
      }
    });
  }

  async #run(calls: Call<Job, Answer>[]): Promise<void> {
    const earlier = this.#registered;
    const registering = this.#write(groupByMember(calls)).then(async (unregistered) => {
      if (unregistered.length > 0) await earlier.then(() => this.#registerFor(unregistered));
      return unregistered;
    });
    this.#registered = Promise.allSettled([earlier, registering]).then(() => {});

    // A second round is needed only if a user is erased between the two transactions.
    for (let groups = await registering; groups.length > 0; ) {
      groups = await this.#write(groups);
      if (groups.length > 0) await this.#registerFor(groups);
    }
    if (this.#untidiedReceipts >= RECEIPTS_PER_TIDYING) await this.#tidy().catch(this.#store.onError);
  }

  /** Whatever became of the registration, the writes themselves were not made. */
  async #registerFor(groups: readonly Group[]): Promise<void> {
    await this.register(groups).catch((error) => {
      if (!(error instanceof DaybitError) || error.code !== 'outcome_unknown') throw error;
      throw new DaybitError('unavailable', 'The connection to the database was lost. Nothing was written. Try again.');
    });
  }

  /** Answers the groups that it can, and gives those that need a row first. */
  async #write(groups: readonly Group[]): Promise<Group[]> {
    const { stats } = this.#store;
    const { answered, unregistered, spilledReceipts } = await writeBatch(this.#store, groups);
    this.#untidiedReceipts += spilledReceipts;
    if (answered.length > 0) stats.batches++;
    for (const { group, answers } of answered) {
      stats.batchedCalls += answers.length;
      answers.forEach((answer, index) => void this.#answer(group.calls[index] as Call<Job, Answer>, answer));
    }
    return unregistered;
  }

  #answer(call: Call<Job, Answer>, answer: Answer | DaybitError): void {
    if (answer instanceof DaybitError) {
      call.reject(answer);
      return;
    }
    if (typeof answer !== 'number' && !call.item.dryRun)
      this.#store.stats[answer.replayed ? 'duplicate' : answer.outcome]++;
    call.resolve(answer);
  }
}
