// Delivery runs by the real clock, since receivers check a signature's timestamp against theirs.

import { groupBy } from '../plumbing/collections.js';
import { DaybitError, messageOf } from '../plumbing/errors.js';
import { coalesced, withDeadline } from '../plumbing/waiting.js';
import { type Database, LIST_SIZE } from '../sql/database.js';
import {
  type DeliveryRow,
  deleteDeliveries,
  GAVE_UP,
  lockDeliveries,
  postpone,
  readDueIds,
  recordAttempts,
} from '../sql/deliveries.js';
import { partitionsByServer } from '../sql/partitions.js';
import { disableSubscriber, pauseSubscriber, readPausedUntilMs, type SubscriberRow } from '../sql/subscribers.js';
import type { Store } from '../store/store.js';
import { isErasure } from './erasures.js';
import { post, Rejection } from './post.js';
import { SendWindow } from './send-window.js';
import type { Throttle } from './throttle.js';
import type { Handlers } from './webhooks.js';

/** Beyond the timeout, how long a claim lasts before another worker may send the same event. */
const CLAIM_MARGIN_MS = 5000;
/** A claim is a transaction, so it waits until half of the window is free, or else for this long. */
const ROOM_WAIT_MS = 50;
/** How often to look for new events while earlier sends are still open. */
const POLL_MS = 250;
const ERROR_CHARACTERS = 300;

export interface DeliveryOptions {
  timeoutMs: number;
  retryDelaysMs: readonly number[];
}

interface Route {
  /** The subscriber's. */
  name: string;
  server: string;
  /** Shared by the subscriber's rounds. */
  throttle: Throttle;
}

interface Failure {
  entryId: string;
  /** With this one. */
  attempts: number;
  lastError: string;
  /** Null to give up. */
  delayMs: number | null;
}

interface Outcome {
  /** The partition that has the event. */
  db: Database;
  entryId: string;
  failure: Failure | null;
  /** The URL, if it answered 410. */
  goneUrl: string | null;
  /** The end of the pause that its answer calls for, or 0. */
  pausedUntilMs: number;
}

/**
 * Sends one subscriber's events from one SQL server until none is due or open. Claiming, sending and recording go on
 * side by side, so an event that is slow holds up no other.
 */
export class DeliveryLoop {
  readonly #store: Store;
  readonly #handlers: Handlers;
  readonly #options: DeliveryOptions;
  readonly #name: string;
  readonly #server: string;
  readonly #throttle: Throttle;
  readonly #window: SendWindow;
  readonly #outcomes: Outcome[] = [];
  /** Outcomes that come during one transaction share the next. */
  readonly #recordSoon = coalesced(() => this.#recordOutcomes());
  /** Set while `#waitUntil` waits, and called when the window changes. */
  #onChange: (() => void) | undefined;

  constructor(store: Store, handlers: Handlers, options: DeliveryOptions, { name, server, throttle }: Route) {
    this.#store = store;
    this.#handlers = handlers;
    this.#options = options;
    this.#name = name;
    this.#server = server;
    this.#throttle = throttle;
    this.#window = new SendWindow(options.timeoutMs, partitionsByServer(store.db).size, throttle);
  }

  /** Resolves once every send has ended and been recorded. Errors go to the store's `onError`. */
  async run(stopping: AbortSignal): Promise<void> {
    const window = this.#window;
    do {
      await this.#sendDue(stopping);
      await this.#waitUntil(() => window.isEmpty, POLL_MS);
    } while (!window.isEmpty);
  }

  /** The partitions take turns, until none has more. One that fails holds up no other. */
  async #sendDue(stopping: AbortSignal): Promise<void> {
    const turns = partitionsByServer(this.#store.db).get(this.#server) ?? [];
    for (let db = turns.shift(); db; db = turns.shift())
      if (await this.#sendSome(db, stopping).catch(this.#store.onError)) turns.push(db);
  }

  /** Says whether more may be due. */
  async #sendSome(db: Database, stopping: AbortSignal): Promise<boolean> {
    const window = this.#window;
    await this.#waitUntil(() => window.room >= window.size / 2, ROOM_WAIT_MS);
    const subscriber = this.#store.catalogs.current.subscribers.find(({ name }) => name === this.#name);
    if (stopping.aborted || !subscriber || subscriber.disabledMs !== null) return false;
    if (subscriber.sentFrom !== this.#store.location || this.#throttle.isPaused) return false;
    const { room } = window;
    if (room === 0) return true;
    const nowMs = Date.now();
    const ids = await readDueIds(db, this.#name, nowMs, room);
    if (ids.length === 0 || (subscriber.url && (await this.#isPaused()))) return false;
    for (const delivery of await this.#claim(db, ids, nowMs)) void this.#deliver(db, subscriber, delivery);
    return true;
  }

  /** Another worker may have been asked to slow down. */
  async #isPaused(): Promise<boolean> {
    const untilMs = await readPausedUntilMs(this.#store.db, this.#name);
    if (untilMs > Date.now()) this.#throttle.pause(untilMs);
    return this.#throttle.isPaused;
  }

  #waitUntil(condition: () => boolean, atMostMs: number): Promise<void> {
    return new Promise((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        this.#onChange = undefined;
        // With SQLite and a handler nothing else here waits for I/O, and the process's other work must get its turn.
        setImmediate(resolve);
      };
      const timer = setTimeout(end, atMostMs);
      this.#onChange = () => condition() && end();
      this.#onChange();
    });
  }

  /** Gives those that no other worker has taken since `nowMs`. */
  #claim(db: Database, ids: string[], nowMs: number): Promise<DeliveryRow[]> {
    return db.transaction(async (tx) => {
      const locked = await lockDeliveries(tx, this.#name, ids);
      const due = locked.filter(({ dueMs }) => dueMs !== GAVE_UP && dueMs <= nowMs);
      if (due.length > 0) postpone(tx, this.#name, idsOf(due), Date.now() + this.#options.timeoutMs + CLAIM_MARGIN_MS);
      return due;
    });
  }

  async #deliver(db: Database, subscriber: SubscriberRow, delivery: DeliveryRow): Promise<void> {
    const send = this.#window.start();
    const outcome: Outcome = { db, entryId: delivery.entryId, failure: null, goneUrl: null, pausedUntilMs: 0 };
    try {
      await this.#send(subscriber, delivery);
    } catch (error) {
      outcome.failure = this.#failureOf(delivery, error);
      if (error instanceof Rejection && error.isGone) outcome.goneUrl = subscriber.url;
      if (error instanceof Rejection && error.isOverloaded)
        outcome.pausedUntilMs = this.#throttle.noteOverload(send.startedAtMs, error.retryAfterMs);
    }
    this.#window.end(send, outcome.failure === null);
    this.#outcomes.push(outcome);
    this.#onChange?.();
    await this.#recordSoon();
  }

  async #send(subscriber: SubscriberRow, delivery: DeliveryRow): Promise<void> {
    const { timeoutMs } = this.#options;
    const tooLate = new AbortController();
    const handle = async (): Promise<unknown> => {
      const handler = this.#handlers.get(this.#name);
      if (!handler) throw new Error('This process has no handler for the subscriber.');
      return handler(JSON.parse(delivery.body));
    };
    const sending = subscriber.url ? post(subscriber, delivery, tooLate.signal) : handle();
    await withDeadline(sending, timeoutMs, () => new Error(`No answer in ${timeoutMs} ms.`)).finally(() =>
      tooLate.abort(),
    );
  }

  #failureOf({ entryId, attempts }: DeliveryRow, error: unknown): Failure {
    const { isGone = false, retryAfterMs = 0 } = error instanceof Rejection ? error : {};
    // An event that met a 410 is never given up: it is due as soon as the endpoint is enabled.
    const scheduledMs = isGone ? 0 : this.#options.retryDelaysMs[attempts];
    return {
      entryId,
      attempts: attempts + 1,
      lastError: messageOf(error).replaceAll('\0', '').slice(0, ERROR_CHARACTERS),
      delayMs: scheduledMs === undefined ? null : Math.max(scheduledMs, retryAfterMs),
    };
  }

  async #recordOutcomes(): Promise<void> {
    while (this.#outcomes.length > 0) {
      // Answers that are ready in this turn of the event loop join the transaction.
      await new Promise(setImmediate);
      const outcomes = this.#outcomes.splice(0, LIST_SIZE);
      // What cannot be recorded is sent again when its claim ends.
      await Promise.all(
        [...groupBy(outcomes, ({ db }) => db)].map(([db, some]) => this.#record(db, some).catch(this.#store.onError)),
      );
      this.#window.recorded(outcomes.length);
      this.#onChange?.();
    }
  }

  async #record(db: Database, outcomes: Outcome[]): Promise<void> {
    const { catalogs, stats } = this.#store;
    const name = this.#name;
    const enabled = catalogs.current.subscribers.find((other) => other.name === name && other.disabledMs === null);
    const url = enabled?.url;
    if (url && outcomes.some(({ goneUrl }) => goneUrl === url))
      await catalogs.change((tx) => disableSubscriber(tx, name, url, Date.now()));
    const pausedUntilMs = Math.max(...outcomes.map((outcome) => outcome.pausedUntilMs));
    if (pausedUntilMs > 0) await this.#store.db.transaction(async (tx) => pauseSubscriber(tx, name, pausedUntilMs));

    const delivered = outcomes.filter(({ failure }) => failure === null);
    const failures = outcomes.flatMap(({ failure }) => failure ?? []);
    const dropped = failures.filter(({ entryId, delayMs }) => delayMs === null && isErasure(entryId));
    const kept = failures.filter((failure) => !dropped.includes(failure));
    const groups = groupBy(kept, ({ attempts, delayMs, lastError }) => `${attempts} ${delayMs} ${lastError}`);
    await db.transaction(async (tx) => {
      const doneIds = idsOf([...delivered, ...dropped]);
      deleteDeliveries(tx, name, doneIds);
      if (doneIds.some(isErasure)) this.#store.wiper.noteEraseEvents(tx);
      for (const alike of groups.values()) {
        const [{ attempts, lastError, delayMs }] = alike as [Failure];
        // Up to a tenth later, so that what failed together does not come back together.
        const dueMs = delayMs === null ? GAVE_UP : Math.round(Date.now() + delayMs * (1 + Math.random() / 10));
        recordAttempts(tx, name, idsOf(alike), { dueMs, attempts, lastError });
      }
    });
    stats.delivered += delivered.length;
    stats.deliveryFailures += failures.length;
    for (const { entryId } of dropped) {
      const message = `The event ${entryId} was given up and deleted, so the subscriber ${name} has not heard of an erasure. Tell it from your own record of erasures.`;
      this.#store.onError(new DaybitError('unavailable', message));
    }
  }
}

function idsOf(deliveries: readonly { entryId: string }[]): string[] {
  return deliveries.map(({ entryId }) => entryId);
}
