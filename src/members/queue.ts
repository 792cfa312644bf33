// The intake queue takes check-ins faster than SQL can, and while SQL is down.
import { randomUUID } from 'node:crypto';
import { DaybitError, messageOf } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { coalesced, settlesWithin } from '../plumbing/waiting.js';
import { Queue, type QueueItem } from '../redis/queue.js';
import type { Store } from '../store/store.js';
import type { Queued, SetAsideCheckIn } from './queue-results.js';
import { type CheckIn, idempotencyOf } from './write.js';
import type { Writer } from './writer.js';

const TAKEN_AT_ONCE = 512;
/** A round records the items that were taken together. If a locked row or a silent server delays it for this long, the next starts. */
const ROUND_MS = 1000;
const OPEN_ROUNDS = 4;
/** Failures that are temporary. Their items stay in the queue and are taken again. */
const TEMPORARY = ['unavailable', 'outcome_unknown', 'overloaded', 'misconfigured'];

interface Item extends CheckIn {
  program: string;
  user: string;
  acceptedMs: number;
  /** The same instant by the real clock. Items of format 3 lack it. */
  queuedMs?: number;
}

function describe({ id, text, reason = '' }: QueueItem): SetAsideCheckIn {
  try {
    const { program, user, acceptedMs }: Item = JSON.parse(text);
    return { id, reason, program, user, acceptedAt: new Date(acceptedMs).toISOString() };
  } catch {
    return { id, reason, program: '', user: '', acceptedAt: new Date(Number.parseInt(id, 10)).toISOString() };
  }
}

export class CheckInQueue {
  readonly #store: Store;
  readonly #writer: Writer;
  readonly #queue: Queue | null;
  readonly #rounds = new Map<Promise<void>, QueueItem[]>();
  /** Whether the latest round left items in the queue. */
  #leftSome = false;
  /**
   * The queue is still used after Redis has failed as a cache: it may only be out of memory, which taking items cures. But
   * it may also have come back with another database's data, whose queue must be left alone. This throws in that case.
   */
  readonly #checkOwner = coalesced(async () => {
    await this.#store.redis?.lanes.checkOwner();
  });

  constructor(store: Store, writer: Writer) {
    this.#store = store;
    this.#writer = writer;
    this.#queue = store.redis && new Queue(store.redis.connection);
  }

  /** Every item gets an idempotency key, so that it acts once even if it is added or taken twice. */
  async enqueue(
    program: string,
    user: string,
    { idempotencyKey = randomUUID(), ...checkIn }: CheckIn,
    acceptedMs: number,
  ): Promise<Queued> {
    const item: Item = { program, user, acceptedMs, queuedMs: Date.now(), ...checkIn, idempotencyKey };
    await this.#add(JSON.stringify(item), (text) => this.#submit(text));
    return { acceptedAt: new Date(acceptedMs).toISOString() };
  }

  /** Records some items, and says whether there were any. */
  async work(staleMs: number): Promise<boolean> {
    if (!this.#queue) return false;
    try {
      if (this.#store.redis?.failure) await this.#checkOwner();
    } catch {
      // The failure has been reported already.
      return false;
    }
    if (this.#rounds.size >= OPEN_ROUNDS) return false;
    const items = await this.#take(this.#queue, staleMs);
    if (items.length === 0) return false;
    const round = this.#recordAll(this.#queue, items).finally(() => this.#rounds.delete(round));
    this.#rounds.set(round, items);
    if (await settlesWithin(round, ROUND_MS)) await round;
    else round.catch(this.#store.onError);
    return true;
  }

  /** Resolves once the items that `work` left open have been recorded or have failed. */
  async finish(): Promise<void> {
    await Promise.allSettled(this.#rounds.keys());
  }

  async listSetAside(limit: number): Promise<SetAsideCheckIn[]> {
    return (await this.#required.list('setAside', limit)).map(describe);
  }

  /** Queues one item that was set aside again, or without an id all of them. Gives how many. */
  retry(id: string | undefined): Promise<number> {
    const addAgain = (item: QueueItem): Promise<void> => this.#add(item.text, (text) => this.#record(text));
    return this.#sweep((item) => id === undefined || item.id === id, addAgain);
  }

  /** Drops one item that was set aside, or without an id all of them. Gives how many. */
  discard(id: string | undefined): Promise<number> {
    return this.#sweep((item) => id === undefined || item.id === id);
  }

  /** Null without Redis. */
  async size(): Promise<Awaited<ReturnType<Queue['size']>> | null> {
    return this.#queue ? this.#queue.size() : null;
  }

  /** Whether check-ins wait, and no worker takes them. */
  async isUnattended(): Promise<boolean> {
    return this.#queue?.isIdleFor(limits.unattendedMs) ?? false;
  }

  /** Drops some users' check-ins, whether they wait or were set aside. */
  async forget(users: ReadonlySet<string>): Promise<void> {
    if (!this.#queue) return;
    await this.#store.clock.requireRight();
    const isTheirs = (item: QueueItem): boolean => users.has(describe(item).user);
    for await (const page of this.#queue.pages('waiting')) await this.#queue.finish(page.filter(isTheirs));
    await this.#sweep(isTheirs);
  }

  get #required(): Queue {
    if (!this.#queue)
      throw new DaybitError('misconfigured', 'The intake queue needs Redis. Give the redis option, or use checkIn.');
    return this.#queue;
  }

  /** If Redis is set up so that it could lose the item, `recordNow` writes it to SQL at once instead. */
  async #add(text: string, recordNow: (text: string) => Promise<string | undefined>): Promise<void> {
    await this.#store.clock.requireRight();
    if (this.#store.redis?.failure) await this.#checkOwner();
    const outcome = await this.#required.add(text);
    if (outcome === 'added') return;
    if (outcome === 'full')
      throw new DaybitError(
        'overloaded',
        `The intake queue is full, at ${limits.queuedCheckIns} check-ins. See that SQL is up and a worker runs.`,
      );
    const reason = await recordNow(text);
    if (reason) await this.#required.setAside(text, reason);
  }

  /** Items that were taken before and not finished go first. While they keep failing, new ones are taken with them. */
  async #take(queue: Queue, staleMs: number): Promise<QueueItem[]> {
    const open = new Set([...this.#rounds.values()].flat().map(({ id }) => id));
    const stale = (await queue.takeStale(TAKEN_AT_ONCE, staleMs)).filter(({ id }) => !open.has(id));
    if (stale.length > 0 && open.size === 0 && !this.#leftSome) return stale;
    return [...stale, ...(await queue.takeNew(TAKEN_AT_ONCE))];
  }

  /** Rejects only if all of them failed, because the worker pauses after a failure. */
  async #recordAll(queue: Queue, items: readonly QueueItem[]): Promise<void> {
    const outcomes = await Promise.allSettled(
      items.map(async ({ id, text }) => ({ id, text, reason: await this.#record(text) })),
    );
    const finished = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : []));
    const failed = outcomes.find((outcome) => outcome.status === 'rejected');
    this.#leftSome = failed !== undefined;
    if (failed && finished.length === 0) throw failed.reason;
    await queue.finish(finished);
  }

  /** Gives the reason to set the item aside, if the rules refuse it. */
  async #submit(text: string): Promise<string | undefined> {
    const { program, user, acceptedMs, queuedMs, command, idempotencyKey, note, privateNote, actor }: Item =
      JSON.parse(text);
    const source = (await this.#store.catalogs.source(program, 'program')).id;
    const idempotency = idempotencyOf(idempotencyKey, command, { note, privateNote });
    const { reason } = await this.#writer.submit({
      source,
      user,
      command,
      nowMs: acceptedMs,
      note,
      privateNote,
      actor,
      idempotency,
      unlessErasedSinceMs: queuedMs ?? acceptedMs,
    });
    // An erased user's item is dropped, because setting it aside would keep their id.
    return reason === 'erased' ? undefined : reason;
  }

  /** Like `#submit`, where no caller waits for an error. So a lasting failure is also a reason to set the item aside. */
  #record(text: string): Promise<string | undefined> {
    return this.#submit(text).catch((error) => {
      if (error instanceof DaybitError && TEMPORARY.includes(error.code)) throw error;
      return error instanceof DaybitError ? error.code : messageOf(error);
    });
  }

  async #sweep(isChosen: (item: QueueItem) => boolean, before?: (item: QueueItem) => Promise<void>): Promise<number> {
    const queue = this.#required;
    await this.#store.clock.requireRight();
    let swept = 0;
    for await (const page of queue.pages('setAside')) {
      const chosen = page.filter(isChosen);
      if (before) await Promise.all(chosen.map(before));
      swept += await queue.discard(chosen.map(({ id }) => id));
    }
    return swept;
  }
}
