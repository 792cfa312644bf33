import { getOrAdd } from '../plumbing/collections.js';
import { partitionsByServer } from '../sql/partitions.js';
import { noteAttended, noteSentFrom } from '../sql/subscribers.js';
import { DeliveryLoop, type DeliveryParts } from './delivery-loop.js';
import { Throttle } from './throttle.js';

/** How often a worker notes in SQL that it is serving its subscribers, for the health check. Well under `limits.unattendedMs`. */
const ATTEND_MS = 2000;

/** Sends a worker's events. Each subscriber has a loop for each SQL server, so that a dead endpoint or server delays no other. */
export class Sender {
  readonly #parts: DeliveryParts;
  readonly #loops = new Map<string, Promise<void>>();
  readonly #throttles = new Map<string, Throttle>();
  #attendedAtMs = -Infinity;

  constructor(parts: DeliveryParts) {
    this.#parts = parts;
  }

  /**
   * Starts the loops that are not running. A subscriber is served only from the database address that the first worker
   * stored for it, which keeps a copy of the database from sending its original's events.
   */
  async startLoops(stopping: AbortSignal): Promise<void> {
    const { catalogs, db, location } = this.#parts.store;
    const served = this.#servedFrom(location);
    for (const name of served) this.#start(name, stopping);
    const unclaimed = this.#servedFrom(null);
    if (unclaimed.length > 0) {
      await catalogs.change((tx) => noteSentFrom(tx, unclaimed, location));
      for (const name of unclaimed) this.#start(name, stopping);
    }
    if (served.length === 0 || performance.now() - this.#attendedAtMs < ATTEND_MS) return;
    this.#attendedAtMs = performance.now();
    await db.transaction(async (tx) => noteAttended(tx, served, Date.now()));
  }

  async finish(): Promise<void> {
    await Promise.all(this.#loops.values());
  }

  /** The subscribers that this process could serve, and that have this address stored. */
  #servedFrom(location: string | null): string[] {
    const { store, handlers } = this.#parts;
    return store.catalogs.current.subscribers
      .filter(({ name, url, sentFrom }) => sentFrom === location && (url || handlers.has(name)))
      .map(({ name }) => name);
  }

  #start(name: string, stopping: AbortSignal): void {
    const throttle = getOrAdd(this.#throttles, name, () => new Throttle());
    for (const server of partitionsByServer(this.#parts.store.db).keys()) {
      const key = `${name} ${server}`;
      getOrAdd(this.#loops, key, async () => {
        await new DeliveryLoop(this.#parts, name, throttle).run(server, stopping);
        this.#loops.delete(key);
      });
    }
  }
}
