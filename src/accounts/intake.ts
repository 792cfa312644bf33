// The intake queue takes check-ins faster than SQL can, and while SQL is down.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { expecting, parse, strict, wholeNumber } from '../input/fields.js';
import { DaybitError, messageOf } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { coalesced } from '../plumbing/waiting.js';
import { Queue, type QueueItem } from '../redis/queue.js';
import type { WriteResult } from '../rules/results.js';
import type { Store } from '../store/store.js';
import type { IntakeQueue, Queued, SetAsideCheckIn } from './intake-api.js';
import { type CheckIn, idempotencyOf } from './job.js';
import type { Writer } from './writer.js';

const TAKEN_AT_ONCE = 512;
/** Failures that pass. Their items stay in the queue and are taken again. */
const PASSING = ['unavailable', 'outcome_unknown', 'overloaded', 'misconfigured'];

const listOptions = strict({ limit: wholeNumber(1, limits.pageSize).optional() });
const anId = expecting('the id of an item that was set aside');
const idField = z
  .string(anId)
  .regex(/^\d{1,15}-\d{1,15}$/, anId)
  .optional();

interface Item extends CheckIn {
  program: string;
  user: string;
  acceptedMs: number;
}

function describe({ id, text, reason = '' }: QueueItem): SetAsideCheckIn {
  try {
    const { program, user, acceptedMs }: Item = JSON.parse(text);
    return { id, reason, program, user, acceptedAt: new Date(acceptedMs).toISOString() };
  } catch {
    return { id, reason, program: '', user: '', acceptedAt: new Date(Number.parseInt(id, 10)).toISOString() };
  }
}

export class Intake {
  readonly #store: Store;
  readonly #writer: Writer;
  readonly #queue: Queue | null;
  /**
   * A Redis that has failed as a cache may only be out of memory, which taking items cures. It may also have come back
   * as another database's, whose queue must be left alone.
   */
  readonly #checkOwner = coalesced(async () => {
    await this.#store.hot?.lanes.checkOwner();
  });

  readonly operations: IntakeQueue = {
    setAside: async (options = {}) =>
      (await this.#required.list('setAside', parse(listOptions, options, 'options').limit ?? 100)).map(describe),
    retry: async (id) => ({ retried: await this.#takeBack(id, ({ text }) => this.#add(text)) }),
    discard: async (id) => ({ discarded: await this.#takeBack(id) }),
  };

  constructor(store: Store, writer: Writer) {
    this.#store = store;
    this.#writer = writer;
    this.#queue = store.hot && new Queue(store.hot.redis);
  }

  /** The key makes an item that is taken twice, or added twice, act once. */
  async enqueue(
    program: string,
    user: string,
    { idempotencyKey = randomUUID(), ...checkIn }: CheckIn,
    acceptedMs: number,
  ): Promise<Queued> {
    await this.#add(JSON.stringify({ program, user, acceptedMs, ...checkIn, idempotencyKey } satisfies Item));
    return { acceptedAt: new Date(acceptedMs).toISOString() };
  }

  /** Records some items, and says whether there were any. */
  async work(staleMs: number): Promise<boolean> {
    if (!this.#queue) return false;
    try {
      if (this.#store.hot?.failure) await this.#checkOwner();
    } catch {
      // The failure has been reported already.
      return false;
    }
    const items = await this.#queue.take(TAKEN_AT_ONCE, staleMs);
    const outcomes = await Promise.allSettled(items.map((item) => this.#record(item)));
    const finished = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : []));
    await this.#queue.finish(finished);
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    return items.length > 0;
  }

  /** Null without Redis. */
  async size(): Promise<Awaited<ReturnType<Queue['size']>> | null> {
    return this.#queue ? this.#queue.size() : null;
  }

  /** Drops a user's check-ins, whether they wait or were set aside. */
  async forget(user: string): Promise<void> {
    if (!this.#queue) return;
    const isTheirs = (item: QueueItem): boolean => describe(item).user === user;
    for await (const page of this.#queue.pages('waiting')) await this.#queue.finish(page.filter(isTheirs));
    await this.#sweep(isTheirs);
  }

  get #required(): Queue {
    if (!this.#queue)
      throw new DaybitError('misconfigured', 'The intake queue needs Redis. Give the redis option, or use checkIn.');
    return this.#queue;
  }

  async #add(text: string): Promise<void> {
    if (this.#store.hot?.failure) await this.#checkOwner();
    if (await this.#required.add(text)) return;
    throw new DaybitError(
      'overloaded',
      `The intake queue is full, at ${limits.queuedCheckIns} check-ins. See that SQL is up and a worker runs.`,
    );
  }

  async #record({ id, text }: QueueItem): Promise<QueueItem> {
    try {
      const { program, user, acceptedMs, command, idempotencyKey, note, privateNote, actor }: Item = JSON.parse(text);
      const source = (await this.#store.catalogs.source(program, 'program')).id;
      const idempotency = idempotencyOf(idempotencyKey, command, { note, privateNote });
      const { reason } = (await this.#writer.submit({
        source,
        user,
        command,
        nowMs: acceptedMs,
        note,
        privateNote,
        actor,
        idempotency,
      })) as WriteResult;
      return { id, text, reason };
    } catch (error) {
      if (error instanceof DaybitError && PASSING.includes(error.code)) throw error;
      return { id, text, reason: error instanceof DaybitError ? error.code : messageOf(error) };
    }
  }

  #takeBack(id: unknown, before?: (item: QueueItem) => Promise<void>): Promise<number> {
    const only = parse(idField, id, 'id');
    return this.#sweep((item) => item.id === (only ?? item.id), before);
  }

  async #sweep(isChosen: (item: QueueItem) => boolean, before?: (item: QueueItem) => Promise<void>): Promise<number> {
    const queue = this.#required;
    let swept = 0;
    for await (const page of queue.pages('setAside')) {
      const chosen = page.filter(isChosen);
      if (before) await Promise.all(chosen.map(before));
      swept += await queue.discard(chosen.map(({ id }) => id));
    }
    return swept;
  }
}
