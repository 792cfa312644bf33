import type { EntryKind, LedgerEntry } from '../rules/results.js';

/** One ledger entry. It comes at least once and in no fixed order; `data.entry.id` is the same each time. */
export interface LedgerEvent {
  type: EntryKind;
  timestamp: string;
  data: { program: string; user: string; entry: LedgerEntry; streak: number };
}

export interface Subscriber {
  name: string;
  /** Null for a handler in the library. */
  url: string | null;
  /** Null for every type. */
  types: EntryKind[] | null;
  /** When the endpoint answered 410. Its events wait until `put` or `retry` enables it. Absent while it is enabled. */
  disabledAt?: string;
}

export interface WebhookOptions {
  url: string;
  /**
   * `whsec_` and base64, as Standard Webhooks has it. Default: the subscriber's present secret, or a new one. For 24
   * hours after a change, events are signed with both.
   */
  secret?: string;
  /** Default: every type. */
  types?: EntryKind[];
}

export interface FailedDelivery {
  subscriber: string;
  /** The entry's id. */
  id: string;
  attempts: number;
  error: string;
  /** Null once it has been given up. */
  nextAttemptAt: string | null;
  event: LedgerEvent;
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
    options?: { types?: EntryKind[] },
  ): Promise<Subscriber>;
  list(): Promise<Subscriber[]>;
  /** Also drops what it has not received. */
  remove(name: string): Promise<void>;
  /** Deliveries that have failed at least once, those given up first. `limit` is 100 by default. */
  failed(options?: { subscriber?: string; limit?: number }): Promise<FailedDelivery[]>;
  /** Sends failed deliveries again now: all, one subscriber's, or one entry's. Enables their endpoints. */
  retry(options?: { subscriber?: string; id?: string }): Promise<{ retried: number }>;
}
