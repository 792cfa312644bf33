// What the health check finds out by trying, since reading shows neither a full disk nor a lock that never ends.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Counters, freeCounters, readCounters } from '../sql/counters.js';
import { writeAndDelete } from '../sql/settings.js';
import type { Store } from '../store/store.js';

/** The locks that many calls need, with those who wait for each. */
const SHARED_LOCKS = {
  slots: 'New users wait',
  tick: 'Boards and reports stand still',
  config: 'Changes of programs, keys and webhooks wait',
} satisfies Partial<Record<keyof Counters, string>>;
type SharedLock = keyof typeof SHARED_LOCKS;

/** A lock that one transaction holds for longer than this is reported. */
const HELD_MS = 1000;
const POLL_MS = 100;
const WRITE_EVERY_MS = 1000;
/** More than the free room in the pages that a database has already. */
const LARGE_WRITE_BYTES = 256 * 1024;

export class Probes {
  readonly #store: Store;
  #lastWrite: { atMs: number; done: Promise<void> } | null = null;
  /** The locks that were taken at the latest look, each with its counter's value and since when it has had it. */
  #taken = new Map<SharedLock, { value: number; sinceMs: number }>();

  constructor(store: Store) {
    this.#store = store;
  }

  /** Rejects if the database takes no writes. Health checks are public, so many of them share one write. */
  write(size: 'small' | 'large'): Promise<void> {
    if (size === 'small' && this.#lastWrite && performance.now() - this.#lastWrite.atMs < WRITE_EVERY_MS)
      return this.#lastWrite.done;
    const isLarge = size === 'large' || this.#store.failures.current.some(({ code }) => code === 'writes_failing');
    const [name, value] = [
      `probe ${randomBytes(8).toString('hex')}`,
      randomBytes(isLarge ? LARGE_WRITE_BYTES / 2 : 1).toString('hex'),
    ];
    const done = this.#store.db.transaction(async (tx) => writeAndDelete(tx, name, value));
    this.#lastWrite = { atMs: performance.now(), done };
    return done;
  }

  /** A sentence for each shared lock that is stuck. It takes a second only when it first meets one. */
  async heldLocks(): Promise<string[]> {
    const startMs = performance.now();
    const isStuck = ([, { sinceMs }]: [SharedLock, { sinceMs: number }]): boolean =>
      performance.now() - sinceMs >= HELD_MS;
    await this.#look();
    // A counter that has moved on has a holder who is at work.
    const isInDoubt = (): boolean =>
      [...this.#taken].some((lock) => !isStuck(lock) && lock[1].sinceMs < startMs + POLL_MS);
    while (isInDoubt()) await sleep(POLL_MS).then(() => this.#look());
    return [...this.#taken]
      .filter(isStuck)
      .map(([name]) => `${SHARED_LOCKS[name]}, because one transaction is holding the lock on ${name}.`);
  }

  async #look(): Promise<void> {
    const names = Object.keys(SHARED_LOCKS) as SharedLock[];
    const [counters, free] = await Promise.all([readCounters(this.#store.db), freeCounters(this.#store.db, names)]);
    const taken = names
      .filter((name) => !free.includes(name))
      .map((name) => {
        const known = this.#taken.get(name);
        return [
          name,
          known?.value === counters[name] ? known : { value: counters[name], sinceMs: performance.now() },
        ] as const;
      });
    this.#taken = new Map(taken);
  }
}
