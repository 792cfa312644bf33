// The parts of the health check that remember their last outcome. The check is public, so it must stay cheap however
// often it is called.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Counters, freeCounters, readCounters } from '../sql/counters.js';
import { writeAndDelete } from '../sql/settings.js';
import type { Store } from '../store/store.js';
import { durabilityProblems } from './durability.js';
import type { HealthProblem } from './results.js';

/** The locks that many calls need, and what happens while each is held. */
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
const DURABILITY_EVERY_MS = 5000;
/** A small write can fit into a page that the database has already, and so succeed on a full disk. This one cannot. */
const LARGE_WRITE_BYTES = 256 * 1024;

/** A lock that was held at the latest look, and since when its counter has had this value. */
interface HeldLock {
  name: SharedLock;
  value: number;
  sinceMs: number;
}

export class Probes {
  readonly #store: Store;
  #lastWrite: { atMs: number; done: Promise<void> } | null = null;
  #lastDurability: { atMs: number; problems: Promise<HealthProblem[]> } | null = null;
  #held: HeldLock[] = [];

  constructor(store: Store) {
    this.#store = store;
  }

  /** Rejects if the database takes no writes, which no read would show. */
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

  durability(): Promise<HealthProblem[]> {
    if (!this.#lastDurability || performance.now() - this.#lastDurability.atMs >= DURABILITY_EVERY_MS)
      this.#lastDurability = { atMs: performance.now(), problems: durabilityProblems(this.#store.db) };
    return this.#lastDurability.problems;
  }

  /** A problem for each shared lock that is stuck. When it first meets a held lock, it watches that for up to a second. */
  async heldLocks(): Promise<HealthProblem[]> {
    const startMs = performance.now();
    const isStuck = ({ sinceMs }: HeldLock): boolean => performance.now() - sinceMs >= HELD_MS;
    // A lock whose counter has changed since the first look has a holder who is at work, and needs no more watching.
    const isInDoubt = (lock: HeldLock): boolean => !isStuck(lock) && lock.sinceMs < startMs + POLL_MS;
    await this.#look();
    while (this.#held.some(isInDoubt)) await sleep(POLL_MS).then(() => this.#look());
    return this.#held.filter(isStuck).map(({ name }) => ({
      code: 'lock_held',
      detail: `${SHARED_LOCKS[name]}, because one transaction is holding the lock on ${name}.`,
    }));
  }

  async #look(): Promise<void> {
    const names = Object.keys(SHARED_LOCKS) as SharedLock[];
    const [counters, free] = await Promise.all([readCounters(this.#store.db), freeCounters(this.#store.db, names)]);
    this.#held = names
      .filter((name) => !free.includes(name))
      .map((name) => {
        const unchanged = this.#held.find((lock) => lock.name === name && lock.value === counters[name]);
        return unchanged ?? { name, value: counters[name], sinceMs: performance.now() };
      });
  }
}
