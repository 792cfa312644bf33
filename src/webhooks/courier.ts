// Delivery runs by the real clock, since receivers check a signature's timestamp against theirs.
import { Webhook } from 'standardwebhooks';
import { groupBy } from '../core/collections.js';
import { messageOf } from '../core/errors.js';
import { withDeadline } from '../core/waiting.js';
import {
  type DeliveryRow,
  deleteDeliveries,
  GAVE_UP,
  lockDeliveries,
  postpone,
  readDueIds,
  recordAttempts,
} from '../sql/deliveries.js';
import type { SubscriberRow } from '../sql/subscribers.js';
import type { Store } from '../store/store.js';
import type { Handlers } from './webhooks.js';

const SENT_AT_ONCE = 64;
/** Beyond the timeout, how long a claim lasts before another worker may send the same event. */
const CLAIM_MARGIN_MS = 5000;
const ERROR_CHARACTERS = 300;

export interface CourierOptions {
  timeoutMs: number;
  retryDelaysMs: readonly number[];
}

async function post(url: string, secret: string, { entryId, body }: DeliveryRow, signal: AbortSignal): Promise<void> {
  const sentAt = new Date();
  const headers = {
    'content-type': 'application/json',
    'webhook-id': entryId,
    'webhook-timestamp': String(Math.floor(sentAt.getTime() / 1000)),
    'webhook-signature': new Webhook(secret).sign(entryId, sentAt, body),
  };
  const response = await fetch(url, { method: 'POST', headers, body, signal, redirect: 'manual' }).catch((error) => {
    throw error.cause ?? error;
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`The endpoint answered ${response.status}.`);
}

/** Sends events. Each subscriber has a round of its own, so a dead one holds up no other. */
export class Courier {
  readonly #store: Store;
  readonly #handlers: Handlers;
  readonly #options: CourierOptions;
  readonly #rounds = new Map<string, Promise<void>>();

  constructor(store: Store, handlers: Handlers, options: CourierOptions) {
    this.#store = store;
    this.#handlers = handlers;
    this.#options = options;
  }

  /** Starts a round for each subscriber that this process can serve and that has none running. */
  startRounds(stopping: AbortSignal): void {
    for (const { name, url } of this.#store.catalogs.current.subscribers) {
      if (this.#rounds.has(name) || !(url || this.#handlers.has(name))) continue;
      const round = this.#round(name, stopping).catch(this.#store.onError);
      this.#rounds.set(
        name,
        round.then(() => void this.#rounds.delete(name)),
      );
    }
  }

  async finish(): Promise<void> {
    await Promise.all(this.#rounds.values());
  }

  async #round(name: string, stopping: AbortSignal): Promise<void> {
    while (!stopping.aborted) {
      const subscriber = this.#store.catalogs.current.subscribers.find((other) => other.name === name);
      const deliveries = subscriber ? await this.#claim(name) : [];
      if (!subscriber || deliveries.length === 0) return;
      const errors = await Promise.all(
        deliveries.map((delivery) => this.#send(subscriber, delivery).then(() => null, messageOf)),
      );
      await this.#record(name, deliveries, errors);
    }
  }

  async #claim(name: string): Promise<DeliveryRow[]> {
    const { db } = this.#store;
    const nowMs = Date.now();
    const ids = await readDueIds(db, name, nowMs, SENT_AT_ONCE);
    if (ids.length === 0) return [];
    return db.transaction(async (tx) => {
      const due = (await lockDeliveries(tx, name, ids)).filter(({ dueMs }) => dueMs !== GAVE_UP && dueMs <= nowMs);
      postpone(tx, name, idsOf(due), Date.now() + this.#options.timeoutMs + CLAIM_MARGIN_MS);
      return due;
    });
  }

  async #send({ name, url, secret }: SubscriberRow, delivery: DeliveryRow): Promise<void> {
    const { timeoutMs } = this.#options;
    const tooLate = new AbortController();
    const handle = async (): Promise<unknown> => {
      const handler = this.#handlers.get(name);
      if (!handler) throw new Error('This process has no handler for the subscriber.');
      return handler(JSON.parse(delivery.body));
    };
    const sending = url && secret ? post(url, secret, delivery, tooLate.signal) : handle();
    await withDeadline(sending, timeoutMs, () => new Error(`No answer in ${timeoutMs} ms.`)).finally(() =>
      tooLate.abort(),
    );
  }

  async #record(name: string, deliveries: DeliveryRow[], errors: (string | null)[]): Promise<void> {
    const { db, stats } = this.#store;
    const delivered = deliveries.filter((_, index) => errors[index] === null);
    const failed = deliveries.flatMap((delivery, index) => {
      const error = errors[index];
      return typeof error === 'string'
        ? { ...delivery, lastError: error.replaceAll('\0', '').slice(0, ERROR_CHARACTERS) }
        : [];
    });
    await db.transaction(async (tx) => {
      deleteDeliveries(tx, name, idsOf(delivered));
      for (const alike of groupBy(failed, ({ attempts, lastError }) => `${attempts} ${lastError}`).values()) {
        const [{ attempts, lastError }] = alike as [(typeof failed)[number]];
        const delayMs = this.#options.retryDelaysMs[attempts];
        // Up to a tenth later, so that what failed together does not come back together.
        const dueMs = delayMs === undefined ? GAVE_UP : Math.round(Date.now() + delayMs * (1 + Math.random() / 10));
        recordAttempts(tx, name, idsOf(alike), { dueMs, attempts: attempts + 1, lastError });
      }
    });
    stats.delivered += delivered.length;
    stats.deliveryFailures += failed.length;
  }
}

function idsOf(deliveries: readonly DeliveryRow[]): string[] {
  return deliveries.map(({ entryId }) => entryId);
}
