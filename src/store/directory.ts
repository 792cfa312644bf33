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

/** The slot is also the record's version: a user who is erased and comes back has a higher one. */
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
  /** The `#era` in which the known slots were read. */
  #knownIn = '';

  constructor(store: Store) {
    this.#store = store;
    const lines = linesByUser(store.db, (user: string) => user);
    this.#lookUps = batched(LIST_SIZE, 1, (users) => this.#lookUp(users), lines);
    // Apart from the look-ups, which then never wait for the lock on slots.
    const registerAll = async (users: string[]): Promise<Slot[]> => {
      const slots = await register(store, users);
      // Just after a restore, these can be slots that this process still takes for other users'.
      await store.restores.check().catch(store.onError);
      return users.map((user) => slots.get(user) as Slot);
    };
    this.#registrations = batched(LIST_SIZE, 1, registerAll, lines);
  }

  /** Without asking SQL, so null proves nothing. */
  async cached(user: string): Promise<Slot | null> {
    const era = this.#era;
    if (era !== this.#knownIn) this.#known.clear();
    this.#knownIn = era;
    const known = this.#known.get(user);
    if (known !== undefined) return known;

    const record = await this.#store.redis?.record({ source: SLOT_RECORDS, user });
    if (!record) return null;
    const slot = new ByteReader(record).unsigned() as Slot;
    await this.#keep(era, new Map([[user, slot]]));
    return slot;
  }

  /** Null for a user whom the database does not know. */
  async find(user: string): Promise<Slot | null> {
    return (await this.cached(user)) ?? this.#lookUps.submit(user);
  }

  async register(user: string): Promise<Slot> {
    const known = await this.find(user);
    if (known !== null) return known;
    const slot = await this.#registrations.submit(user);
    // Looking them up again leaves them in the caches.
    return (await this.find(user)) ?? slot;
  }

  /** A slot stays a user's until an erasure or a restore. A new generation of Redis can mean a restore that another process noticed. */
  get #era(): string {
    const { sync, restores } = this.#store;
    return `${sync.sqlProgress.erasures} ${sync.sqlProgress.generation} ${restores.count}`;
  }

  async #keep(readIn: string, slots: ReadonlyMap<string, Slot>): Promise<void> {
    const { restores, onError } = this.#store;
    try {
      await restores.beforeCaching('slots', Math.max(-1, ...slots.values()) + 1);
    } catch (error) {
      return onError(error);
    }
    if (readIn === this.#era && readIn === this.#knownIn) for (const [user, slot] of slots) this.#known.set(user, slot);
  }

  async #lookUp(users: string[]): Promise<(Slot | null)[]> {
    const { redis, sync } = this.#store;
    const era = this.#era;
    const db = forUser(this.#store.db, users[0] as string);
    const countersIn = await this.#store.recentCounters.readerFor(db);
    const [counters, slots] = await db.snapshot((tx) => Promise.all([countersIn(tx), readSlots(tx, users)]));
    if (counters.erasures === sync.sqlProgress.erasures) await this.#keep(era, slots);
    await redis?.remember(
      counters,
      [...slots].map(([user, slot]) => slotRecord(user, slot)),
    );
    return users.map((user) => slots.get(user) ?? null);
  }
}
