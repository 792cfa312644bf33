import { getOrAdd } from '../plumbing/collections.js';
import { partitionsByServer } from '../sql/partitions.js';
import { noteAttended, noteSentFrom } from '../sql/subscribers.js';
import type { Store } from '../store/store.js';
import { DeliveryLoop, type DeliveryOptions } from './delivery-loop.js';
import { Throttle } from './throttle.js';
import type { Handlers } from './webhooks.js';

/** How often a worker notes that it sees to its subscribers. Well under `limits.unattendedMs`. */
const ATTEND_MS = 2000;

/** Sends events. There is a round for each subscriber and SQL server, so a dead one of either holds up no other. */
export class Sender {
  readonly #store: Store;
  readonly #handlers: Handlers;
  readonly #options: DeliveryOptions;
  readonly #rounds = new Map<string, Promise<void>>();
  readonly #throttles = new Map<string, Throttle>();
  #attendedAtMs = -Infinity;

  constructor(store: Store, handlers: Handlers, options: DeliveryOptions) {
    this.#store = store;
    this.#handlers = handlers;
    this.#options = options;
  }

  /** Starts those that are not running, for the subscribers that this process can serve. */
  async startLoops(stopping: AbortSignal): Promise<void> {
    const { catalogs, db, location } = this.#store;
    const served = this.#servedFrom(location);
    for (const name of served) this.#start(name, stopping);
    const fresh = this.#servedFrom(null);
    if (fresh.length > 0) {
      await catalogs.change((tx) => noteSentFrom(tx, fresh, location));
      for (const name of fresh) this.#start(name, stopping);
    }
    if (served.length === 0 || performance.now() - this.#attendedAtMs < ATTEND_MS) return;
    this.#attendedAtMs = performance.now();
    await db.transaction(async (tx) => noteAttended(tx, served, Date.now()));
  }

  async finish(): Promise<void> {
    await Promise.all(this.#rounds.values());
  }

  #servedFrom(location: string | null): string[] {
    return this.#store.catalogs.current.subscribers
      .filter(({ name, url, sentFrom }) => sentFrom === location && (url || this.#handlers.has(name)))
      .map(({ name }) => name);
  }

  #start(name: string, stopping: AbortSignal): void {
    const throttle = getOrAdd(this.#throttles, name, () => new Throttle());
    for (const server of partitionsByServer(this.#store.db).keys()) {
      const key = `${name} ${server}`;
      if (this.#rounds.has(key)) continue;
      const round = new DeliveryLoop(this.#store, this.#handlers, this.#options, { name, server, throttle }).run(
        stopping,
      );
      this.#rounds.set(
        key,
        round.then(() => void this.#rounds.delete(key)),
      );
    }
  }
}
