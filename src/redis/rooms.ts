import { LRUCache } from 'lru-cache';
import { offsetInShard, type Slot, shardOf } from '../formats/slots.js';
import { groupBy, sum } from '../plumbing/collections.js';
import { limits } from '../plumbing/limits.js';
import { liveWindows, onlineUntilMs, type Rooms } from '../time/presence-windows.js';
import { fromRedisBits } from './bits.js';
import type { Connection } from './connection.js';

/** A room's users of one shard who have the same timeout. Each such part has its own keys. */
interface Part {
  room: string;
  timeoutSeconds: number;
  shard: number;
}

/** Keys are kept this much longer than anyone is online in them, for the room's history and for clocks that disagree. */
const GRACE_SECONDS = 120;
const USERS_PER_DEVICE_HASH = 4096;
/** A part is added to its room's list again this often, in case Redis has lost that list. */
const RELIST_MS = 2000;

/** Presence in Redis, where every process sees the same rooms. */
export class RedisRooms implements Rooms {
  readonly #redis: Connection;
  readonly #listed = new LRUCache<string, Promise<unknown>>({
    maxSize: 50_000,
    sizeCalculation: () => 1,
    ttl: RELIST_MS,
  });

  constructor(redis: Connection) {
    this.#redis = redis;
  }

  async heartbeat(room: string, slot: Slot, device: string, timeoutSeconds: number, nowMs: number): Promise<void> {
    const part = { room, timeoutSeconds, shard: shardOf(slot) };
    await Promise.all([this.#list(part, nowMs), this.#write(part, 'heartbeat', slot, device, nowMs)]);
  }

  async leave(room: string, slot: Slot, device: string | null, nowMs: number): Promise<void> {
    const parts = await this.#partsOf(room, nowMs, shardOf(slot));
    await Promise.all(
      parts.map((part) => this.#write(part, device === null ? 'leave-all' : 'leave', slot, device ?? '', nowMs)),
    );
  }

  async has(room: string, slot: Slot, atMs: number): Promise<boolean> {
    const parts = await this.#partsOf(room, atMs, shardOf(slot));
    return (await this.#read<number>(parts, atMs, ['has', offsetInShard(slot)])).includes(1);
  }

  async count(room: string, atMs: number): Promise<number> {
    const shards = [...groupBy(await this.#partsOf(room, atMs), ({ shard }) => shard).values()];
    // A user who was seen under two timeouts is in two parts, so the counts of a shard's parts cannot be added up.
    const counts = shards.map(async (parts) =>
      parts.length === 1
        ? sum(await this.#read<number>(parts, atMs, ['count']))
        : new Set(await this.#offsetsIn(parts, atMs)).size,
    );
    return sum(await Promise.all(counts));
  }

  async offsets(room: string, shard: number, atMs: number): Promise<number[]> {
    return this.#offsetsIn(await this.#partsOf(room, atMs, shard), atMs);
  }

  names(atMs: number): Promise<string[]> {
    return this.#listedAt(this.#redis.keys.rooms, atMs);
  }

  async #offsetsIn(parts: Part[], atMs: number): Promise<number[]> {
    const windows = await this.#read<Buffer | Buffer[]>(parts, atMs, ['list']);
    return ([] as number[]).concat(
      ...windows.map((window) => (Array.isArray(window) ? window.map(Number) : fromRedisBits(window))),
    );
  }

  #listedAt(key: string, atMs: number): Promise<string[]> {
    return this.#redis.ask((client) => client.zrangebyscore(key, `(${atMs}`, '+inf'));
  }

  async #partsOf(room: string, atMs: number, onlyShard?: number): Promise<Part[]> {
    const listed = (await this.#listedAt(this.#redis.keys.room(room), atMs)).map((member) =>
      member.split(':').map(Number),
    );
    const parts = listed.map(([timeoutSeconds = 0, shard = 0]) => ({ room, timeoutSeconds, shard }));
    return parts.filter(({ shard }) => shard === (onlyShard ?? shard));
  }

  /** Adds the part to its room's list, and the room to the list of rooms, unless this process has just done so. */
  #list({ room, timeoutSeconds, shard }: Part, nowMs: number): Promise<unknown> {
    const untilMs = onlineUntilMs(nowMs, timeoutSeconds);
    const name = `${timeoutSeconds}:${shard}:${untilMs}:${room}`;
    const known = this.#listed.get(name);
    if (known) return known;

    const { keys } = this.#redis;
    const times = [untilMs, nowMs - GRACE_SECONDS * 1000, 2 * timeoutSeconds + GRACE_SECONDS];
    const listing = Promise.all([
      this.#redis.run('list-until', [keys.room(room)], [`${timeoutSeconds}:${shard}`, ...times]),
      this.#redis.run('list-until', [keys.rooms], [room, ...times]),
    ]);
    listing.catch(() => this.#listed.delete(name));
    this.#listed.set(name, listing);
    return listing;
  }

  #windowKeys({ room, timeoutSeconds, shard }: Part, atMs: number, devices?: number): string[] {
    return liveWindows(atMs, timeoutSeconds).map((window) =>
      this.#redis.keys.window(room, timeoutSeconds, shard, window, devices),
    );
  }

  #write(
    part: Part,
    action: 'heartbeat' | 'leave' | 'leave-all',
    slot: Slot,
    device: string,
    nowMs: number,
  ): Promise<unknown> {
    const offset = offsetInShard(slot);
    const keys = [
      ...this.#windowKeys(part, nowMs),
      ...this.#windowKeys(part, nowMs, Math.floor(offset / USERS_PER_DEVICE_HASH)),
    ];
    const [oldest = 0] = liveWindows(nowMs, part.timeoutSeconds);
    const seconds = 2 * part.timeoutSeconds + GRACE_SECONDS;
    return this.#redis.run('presence-write', keys, [action, offset, device, oldest, seconds, limits.devicesPerUser]);
  }

  /** One reply for each live window of each part. */
  async #read<Reply>(parts: Part[], atMs: number, args: (string | number)[]): Promise<Reply[]> {
    const replies = await Promise.all(
      parts.map((part) => this.#redis.run<Reply[]>('presence-read', this.#windowKeys(part, atMs), args)),
    );
    return ([] as Reply[]).concat(...replies);
  }
}
