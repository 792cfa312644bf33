// Delivery goes by the real clock and not by the option `now`, since receivers compare a signature's timestamp with theirs.

import { groupBy } from '../plumbing/collections.js';
import { DaybitError, messageOf } from '../plumbing/errors.js';
import { coalesced, withDeadline } from '../plumbing/waiting.js';
import { type Database, LIST_SIZE } from '../sql/database.js';
import { type DeliveryRow, GAVE_UP, lockDeliveries, postpone, readDueIds, recordAttempts } from '../sql/deliveries.js';
import { partitionsByServer } from '../sql/partitions.js';
import { disableSubscriber, pauseSubscriber, readPausedUntilMs, type SubscriberRow } from '../sql/subscribers.js';
import type { Store } from '../store/store.js';
import { deleteAndWipe, isErasure } from './erasures.js';
import { post, Rejection } from './post.js';
import { SendWindow } from './send-window.js';
import type { Handlers } from './subscribers.js';
import type { Throttle } from './throttle.js';

/** A worker claims an event by making it due later, so that no other sends it meanwhile: after the timeout and this margin. */
const CLAIM_MARGIN_MS = 5000;
/** Claiming costs a transaction, so the loop first waits up to this long for half of the window to be free. */
const ROOM_WAIT_MS = 50;
/** How often to look for new events while earlier sends are still open. */
const POLL_MS = 250;
const ERROR_CHARACTERS = 300;

export interface DeliveryParts {
  store: Store;
  handlers: Handlers;
  timeoutMs: number;
  retryDelaysMs: readonly number[];
}

interface Failure {
  entryId: string;
  /** Including this one. */
  attempts: number;
  lastError: string;
  /** Null to give up. */
  delayMs: number | null;
  /** The URL, if it answered 410. */
  goneUrl: string | null;
  /** The end of the pause that the answer calls for, or 0. */
  pausedUntilMs: number;
}

interface Outcome {
  /** The partition that has the event. */
  db: Database;
  entryId: string;
  failure: Failure | null;
}

/**
 * Sends one subscriber's events from one SQL server until none is due or in flight. Claiming, sending and recording go on
 * side by side, so an event that is slow holds up no other.
 */
export class DeliveryLoop {
  readonly #parts: DeliveryParts;
  readonly #name: string;
  readonly #throttle: Throttle;
  readonly #window: SendWindow;
  readonly #outcomes: Outcome[] = [];
  /** Outcomes that arrive while a transaction is recording others are recorded together in the next. */
  readonly #recordSoon = coalesced(() => this.#recordOutcomes());
  /** Set while `#waitUntil` waits, and called when the window changes. */
  #onChange: (() => void) | undefined;

  /** `throttle` is shared by all of the subscriber's loops. */
  constructor(parts: DeliveryParts, name: string, throttle: Throttle) {
    this.#parts = parts;
    this.#name = name;
    this.#throttle = throttle;
    this.#window = new SendWindow(parts.timeoutMs, partitionsByServer(parts.store.db).size, throttle);
  }

  /** Resolves once every send has ended and been recorded. Errors go to the store's `onError`. */
  async run(server: string, stopping: AbortSignal): Promise<void> {
    const window = this.#window;
    do {
      await this.#sendDue(server, stopping);
      await this.#waitUntil(() => window.isEmpty, POLL_MS);
    } while (!window.isEmpty);
  }

  /** Sends some from each of the server's partitions in rotation, until none has more. One that fails holds up no other. */
  async #sendDue(server: string, stopping: AbortSignal): Promise<void> {
    const { store } = this.#parts;
    const waiting = partitionsByServer(store.db).get(server) ?? [];
    for (let db = waiting.shift(); db; db = waiting.shift())
      if (await this.#sendSome(db, stopping).catch(store.onError)) waiting.push(db);
  }

  /** Says whether more may be due. */
  async #sendSome(db: Database, stopping: AbortSignal): Promise<boolean> {
    const window = this.#window;
    await this.#waitUntil(() => window.room >= window.size / 2, ROOM_WAIT_MS);
    const { catalogs, location } = this.#parts.store;
    const subscriber = catalogs.current.subscribers.find(({ name }) => name === this.#name);
    if (stopping.aborted || !subscriber || subscriber.disabledMs !== null) return false;
    if (subscriber.sentFrom !== location || this.#throttle.isPaused) return false;
    const { room } = window;
    if (room === 0) return true;
    const nowMs = Date.now();
    const ids = await readDueIds(db, this.#name, nowMs, room);
    if (ids.length === 0 || (subscriber.url && (await this.#isPaused()))) return false;
    for (const delivery of await this.#claim(db, ids, nowMs)) void this.#deliver(db, subscriber, delivery);
    return true;
  }

  /** Asks SQL, since the endpoint may have told another worker to slow down. */
  async #isPaused(): Promise<boolean> {
    const untilMs = await readPausedUntilMs(this.#parts.store.db, this.#name);
    if (untilMs > Date.now()) this.#throttle.pause(untilMs);
    return this.#throttle.isPaused;
  }

  #waitUntil(condition: () => boolean, atMostMs: number): Promise<void> {
    return new Promise((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        this.#onChange = undefined;
        // With SQLite and a handler, nothing else in this loop waits for I/O, so it would starve the rest of the process.
        setImmediate(resolve);
      };
      const timer = setTimeout(end, atMostMs);
      this.#onChange = () => condition() && end();
      this.#onChange();
    });
  }

  /** Claims and gives those of the events that no other worker has claimed since they were found due at `nowMs`. */
  #claim(db: Database, ids: string[], nowMs: number): Promise<DeliveryRow[]> {
    return db.transaction(async (tx) => {
      const locked = await lockDeliveries(tx, this.#name, ids);
      const due = locked.filter(({ dueMs }) => dueMs !== GAVE_UP && dueMs <= nowMs);
      if (due.length > 0) postpone(tx, this.#name, idsOf(due), Date.now() + this.#parts.timeoutMs + CLAIM_MARGIN_MS);
      return due;
    });
  }

  async #deliver(db: Database, subscriber: SubscriberRow, delivery: DeliveryRow): Promise<void> {
    const send = this.#window.start();
    const failure = await this.#send(subscriber, delivery).then(
      () => null,
      (error) => this.#noteFailure(subscriber, delivery, send.startedAtMs, error),
    );
    this.#window.end(send, failure === null);
    this.#outcomes.push({ db, entryId: delivery.entryId, failure });
    this.#onChange?.();
    await this.#recordSoon();
  }

  async #send(subscriber: SubscriberRow, delivery: DeliveryRow): Promise<void> {
    const { timeoutMs, handlers } = this.#parts;
    const tooLate = new AbortController();
    const handle = async (): Promise<unknown> => {
      const handler = handlers.get(this.#name);
      if (!handler) throw new Error('This process has no handler for the subscriber.');
      return handler(JSON.parse(delivery.body));
    };
    const sending = subscriber.url ? post(subscriber, delivery, tooLate.signal) : handle();
    await withDeadline(sending, timeoutMs, () => new Error(`No answer in ${timeoutMs} ms.`)).finally(() =>
      tooLate.abort(),
    );
  }

  #noteFailure({ url }: SubscriberRow, { entryId, attempts }: DeliveryRow, sentAtMs: number, error: unknown): Failure {
    const { isGone = false, isOverloaded = false, retryAfterMs = 0 } = error instanceof Rejection ? error : {};
    // An event that met a 410 is never given up: it is due as soon as the endpoint is enabled.
    const scheduledMs = isGone ? 0 : this.#parts.retryDelaysMs[attempts];
    return {
      entryId,
      attempts: attempts + 1,
      lastError: messageOf(error).replaceAll('\0', '').slice(0, ERROR_CHARACTERS),
      delayMs: scheduledMs === undefined ? null : Math.max(scheduledMs, retryAfterMs),
      goneUrl: isGone ? url : null,
      pausedUntilMs: isOverloaded ? this.#throttle.noteOverload(sentAtMs, retryAfterMs) : 0,
    };
  }

  async #recordOutcomes(): Promise<void> {
    while (this.#outcomes.length > 0) {
      // This lets answers that have already arrived join the transaction.
      await new Promise(setImmediate);
      const outcomes = this.#outcomes.splice(0, LIST_SIZE);
      // An event whose outcome cannot be recorded is sent again when its claim ends.
      const byPartition = [...groupBy(outcomes, ({ db }) => db)];
      await Promise.all(byPartition.map(([db, some]) => this.#record(db, some).catch(this.#parts.store.onError)));
      this.#window.recorded(outcomes.length);
      this.#onChange?.();
    }
  }

  /** Stores what the endpoint's answers ask for: to be disabled, or to be left alone for a while. */
  async #obey(failures: Failure[]): Promise<void> {
    const { db, catalogs } = this.#parts.store;
    const name = this.#name;
    const url = catalogs.current.subscribers.find((other) => other.name === name && other.disabledMs === null)?.url;
    if (url && failures.some(({ goneUrl }) => goneUrl === url))
      await catalogs.change((tx) => disableSubscriber(tx, name, url, Date.now()));
    const untilMs = Math.max(0, ...failures.map(({ pausedUntilMs }) => pausedUntilMs));
    if (untilMs > 0) await db.transaction(async (tx) => pauseSubscriber(tx, name, untilMs));
  }

  async #record(db: Database, outcomes: Outcome[]): Promise<void> {
    const { store } = this.#parts;
    const name = this.#name;
    const delivered = outcomes.filter(({ failure }) => failure === null);
    const failures = outcomes.flatMap(({ failure }) => failure ?? []);
    await this.#obey(failures);
    // An event `erase` that is given up is deleted, because it holds the id of the erased user.
    const dropped = failures.filter(({ entryId, delayMs }) => delayMs === null && isErasure(entryId));
    const kept = failures.filter((failure) => !dropped.includes(failure));
    const groups = groupBy(kept, ({ attempts, delayMs, lastError }) => `${attempts} ${delayMs} ${lastError}`);
    await db.transaction(async (tx) => {
      deleteAndWipe(store, tx, name, idsOf([...delivered, ...dropped]));
      for (const alike of groups.values()) {
        const [{ attempts, lastError, delayMs }] = alike as [Failure];
        // Up to a tenth later, so that what failed together does not come back together.
        const dueMs = delayMs === null ? GAVE_UP : Math.round(Date.now() + delayMs * (1 + Math.random() / 10));
        recordAttempts(tx, name, idsOf(alike), { dueMs, attempts, lastError });
      }
    });
    store.stats.delivered += delivered.length;
    store.stats.deliveryFailures += failures.length;
    for (const { entryId } of dropped) {
      const message = `The event ${entryId} was given up and deleted, so the subscriber ${name} has not heard of an erasure. Tell it from your own record of erasures.`;
      store.onError(new DaybitError('unavailable', message));
    }
  }
}

function idsOf(deliveries: readonly { entryId: string }[]): string[] {
  return deliveries.map(({ entryId }) => entryId);
}
