import type { ActorOptions } from '../input/fields.js';
import type { EntryKind, EventType, LedgerEntry } from '../rules/results.js';

/** One ledger entry. It comes at least once and in no fixed order; `data.entry.id` is the same each time. */
export interface LedgerEvent {
  type: EntryKind;
  timestamp: string;
  data: { program: string; user: string; entry: LedgerEntry; streak: number };
}

/** A streak that has ended. Only a subscriber that names the type gets it, and `id` is the same each time. */
export interface StreakLostEvent {
  id: string;
  type: 'streak_lost';
  /** When it ended. */
  timestamp: string;
  /** `lastDay` is the streak's last day that counts. */
  data: { program: string; user: string; length: number; lastDay: string };
}

/** A user was erased. `id` is the same each time. */
export interface EraseEvent {
  id: string;
  type: 'erase';
  timestamp: string;
  data: { user: string };
}

export type WebhookEvent = LedgerEvent | StreakLostEvent | EraseEvent;

export interface Subscriber {
  name: string;
  /** Null for a handler in the library. */
  url: string | null;
  /** Null for the default: `erase`, and every ledger entry but opening balances. */
  types: EventType[] | null;
  /** When the endpoint answered 410. Its events wait until `put` or `retry` enables it. Absent while it is enabled. */
  disabledAt?: string;
}

/** What is left out stays as it is. */
export interface WebhookOptions extends ActorOptions {
  /** A new subscriber needs it. */
  url?: string;
  /**
   * `whsec_` and base64, as Standard Webhooks has it. Default: the subscriber's present secret, or a new one. For 24
   * hours after a change, events are signed with both.
   */
  secret?: string;
  /** Null for the default, which a new subscriber starts with: `erase`, and every ledger entry but opening balances. */
  types?: EventType[] | null;
}

export interface FailedDelivery<Event extends WebhookEvent = LedgerEvent | EraseEvent> {
  subscriber: string;
  /** The entry's id, or the event's. */
  id: string;
  attempts: number;
  error: string;
  /** Null once it has been given up. */
  nextAttemptAt: string | null;
  event: Event;
}

/** Subscribers get the entries that are written from then on. A worker delivers them. */
export interface Webhooks {
  /** Adds or changes an endpoint, and enables it. This is the only call that gives its secret. */
  put(name: string, options: WebhookOptions): Promise<Subscriber & { secret: string }>;
  /**
   * Has this process's worker call `handler` with each event, and again later if it throws. The subscription is stored:
   * events wait while no process handles them, until it is removed.
   */
  handle(
    name: string,
    handler: (event: LedgerEvent) => unknown,
    options: ActorOptions & { types: EntryKind[] },
  ): Promise<Subscriber>;
  handle(
    name: string,
    handler: (event: LedgerEvent | EraseEvent) => unknown,
    options?: ActorOptions & { types?: (EntryKind | 'erase')[] | null },
  ): Promise<Subscriber>;
  handle(
    name: string,
    handler: (event: WebhookEvent) => unknown,
    options: ActorOptions & { types: EventType[] },
  ): Promise<Subscriber>;
  list(): Promise<Subscriber[]>;
  /** Also drops what it has not received. */
  remove(name: string, options?: ActorOptions): Promise<void>;
  /** Deliveries that have failed at least once, those given up first. `limit` is 100 by default. Where a subscriber names `streak_lost`, ask for `failed<WebhookEvent>`. */
  failed<Event extends WebhookEvent = LedgerEvent | EraseEvent>(options?: {
    subscriber?: string;
    limit?: number;
  }): Promise<FailedDelivery<Event>[]>;
  /**
   * Sends failed deliveries again now: all, one subscriber's, or one entry's. Enables their endpoints, and ends their
   * pauses. Without an `id`, it also releases the events that are held because the database has another address, and
   * `released` then names their subscribers.
   */
  retry(options?: { subscriber?: string; id?: string }): Promise<{ retried: number; released?: string[] }>;
}
