import type { Store } from '../store/store.js';
import { type DeliveryOptions, Round } from './round.js';
import type { Handlers } from './webhooks.js';

/** Sends events. Each subscriber has a round of its own, so a dead one holds up no other. */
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

  /** Starts a round for each subscriber that this process can serve and that has none running. */
  startRounds(stopping: AbortSignal): void {
    for (const { name, url } of this.#store.catalogs.current.subscribers) {
      if (this.#rounds.has(name) || !(url || this.#handlers.has(name))) continue;
      const round = new Round(this.#store, this.#handlers, this.#options, name).run(stopping);
      this.#rounds.set(
        name,
        round.then(() => void this.#rounds.delete(name)),
      );
    }
  }

  async finish(): Promise<void> {
    await Promise.all(this.#rounds.values());
  }
}
