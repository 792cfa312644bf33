import { LRUCache } from 'lru-cache';
import { ByteReader, ByteWriter } from '../formats/bytes.js';
import type { Slot } from '../formats/slots.js';
import { type Batcher, batched } from '../plumbing/batcher.js';
import type { CachedRecord } from '../redis/cache.js';
import { SLOT_RECORDS } from '../redis/keys.js';
import { LIST_SIZE } from '../sql/database.js';
import { forUser, linesByUser } from '../sql/partitions.js';
import { readSlots } from '../sql/users.js';
import { register } from './registration.js';
import type { Store } from './store.js';

const REMEMBERED_USERS = 100_000;

/**
 * A user's slot as Redis caches it. It serves as the record's version too, since an erased user who returns gets a
 * higher slot.
 */
export function slotRecord(user: string, slot: Slot): CachedRecord {
  const out = new ByteWriter(16);
  out.unsigned(slot);
  return { source: SLOT_RECORDS, user, bytes: out.finish() };
}

/** Finds users' slots: in this process, then in Redis, then in SQL. */
export class Directory {
  readonly #store: Store;
  readonly #known = new LRUCache<string, Slot>({ maxSize: REMEMBERED_USERS, sizeCalculation: () => 1 });
  readonly #lookUps: Batcher<string, Slot | null>;
  readonly #registrations: Batcher<string, Slot>;
  /** The value of `#validity` when the known slots were read. */
  #knownValidity = '';

  constructor(store: Store) {
    this.#store = store;
    const lines = linesByUser(store.db, (user: string) => user);
    this.#lookUps = batched(LIST_SIZE, 1, (users) => this.#lookUp(users), lines);
    // Registrations have batches of their own, so that a look-up never waits for the lock on slots.
    const registerAll = async (users: string[]): Promise<Slot[]> => {
      const slots = await register(store, users);
      // Just after a restore, this process may still have these slots cached as other users'.
      await store.restores.check().catch(store.onError);
      return users.map((user) => slots.get(user) as Slot);
    };
    this.#registrations = batched(LIST_SIZE, 1, registerAll, lines);
  }

  /** Looks only in the caches, so null does not mean that the user is unknown. */
  async cached(user: string): Promise<Slot | null> {
    const validity = this.#validity;
    if (validity !== this.#knownValidity) this.#known.clear();
    this.#knownValidity = validity;
    const known = this.#known.get(user);
    if (known !== undefined) return known;

    const record = await this.#store.redis?.record({ source: SLOT_RECORDS, user });
    if (!record) return null;
    const slot = new ByteReader(record).unsigned() as Slot;
    await this.#keep(validity, new Map([[user, slot]]));
    return slot;
  }

  /** Null for a user whom the database does not know. */
  async find(user: string): Promise<Slot | null> {
    return (await this.cached(user)) ?? this.#lookUps.submit(user);
  }

  /** Finds the user's slot, or gives them one. */
  async register(user: string): Promise<Slot> {
    const known = await this.find(user);
    if (known !== null) return known;
    const slot = await this.#registrations.submit(user);
    // Looking them up again leaves them in the caches.
    return (await this.find(user)) ?? slot;
  }

  /**
   * Changes whenever a cached slot may have become wrong: after an erasure, after a restore, and with a new generation of
   * Redis, which can mean that another process has noticed a restore.
   */
  get #validity(): string {
    const { sync, restores } = this.#store;
    return `${sync.sqlProgress.erasures} ${sync.sqlProgress.generation} ${restores.count}`;
  }

  /** Caches the slots, unless something has made them doubtful since they were read. */
  async #keep(validity: string, slots: ReadonlyMap<string, Slot>): Promise<void> {
    const { restores, onError } = this.#store;
    try {
      await restores.beforeCaching('slots', Math.max(-1, ...slots.values()) + 1);
    } catch (error) {
      return onError(error);
    }
    if (validity === this.#validity && validity === this.#knownValidity)
      for (const [user, slot] of slots) this.#known.set(user, slot);
  }

  async #lookUp(users: string[]): Promise<(Slot | null)[]> {
    const { redis, sync } = this.#store;
    const validity = this.#validity;
    const db = forUser(this.#store.db, users[0] as string);
    const countersIn = await this.#store.recentCounters.readerFor(db);
    const [counters, slots] = await db.snapshot((tx) => Promise.all([countersIn(tx), readSlots(tx, users)]));
    if (counters.erasures === sync.sqlProgress.erasures) await this.#keep(validity, slots);
    const records = [...slots].map(([user, slot]) => slotRecord(user, slot));
    await redis?.remember(counters, records);
    return users.map((user) => slots.get(user) ?? null);
  }
}
