import { partitionsByServer } from '../sql/partitions.js';
import type { Store } from '../store/store.js';
import { type DeliveryOptions, Round } from './round.js';
import type { Handlers } from './webhooks.js';

/** Sends events. There is a round for each subscriber and SQL server, so a dead one of either holds up no other. */
export class Courier {
  readonly #store: Store;
  readonly #handlers: Handlers;
  readonly #options: DeliveryOptions;
  readonly #rounds = new Map<string, Promise<void>>();

  constructor(store: Store, handlers: Handlers, options: DeliveryOptions) {
    this.#store = store;
    this.#handlers = handlers;
    this.#options = options;
  }

  /** Starts those that are not running, for the subscribers that this process can serve. */
  startRounds(stopping: AbortSignal): void {
    const { catalogs, db } = this.#store;
    for (const { name, url } of catalogs.current.subscribers) {
      if (!(url || this.#handlers.has(name))) continue;
      for (const server of partitionsByServer(db).keys()) {
        const key = `${name} ${server}`;
        if (this.#rounds.has(key)) continue;
        const round = new Round(this.#store, this.#handlers, this.#options, name, server).run(stopping);
        this.#rounds.set(
          key,
          round.then(() => void this.#rounds.delete(key)),
        );
      }
    }
  }

  async finish(): Promise<void> {
    await Promise.all(this.#rounds.values());
  }
}
