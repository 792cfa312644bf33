// This file owns the names of Redis keys, and which lane each lives in.

import { hashOf } from '../plumbing/hash.js';
import type { EpochDay } from '../time/days.js';

/**
 * A lane is the keys under one hash tag. They are on one node of a Cluster, so a script can check the lane's generation
 * and tick and change its keys in one step. A single server has one lane. This number is part of the stored format.
 */
export const CLUSTER_LANES = 64;

/**
 * A key for each user would waste memory, so records share small hashes, the buckets. Their number doubles whenever the
 * average would pass this, since Redis keeps a hash compact only up to 128 entries by default.
 */
const USERS_PER_BUCKET = 90;
const MIN_BUCKET_BITS = 8;

/** Users' slots are cached as records under this number, which no source has. */
export const SLOT_RECORDS = 0;

export function bucketBitsFor(slots: number): number {
  return Math.max(MIN_BUCKET_BITS, Math.ceil(Math.log2(slots / USERS_PER_BUCKET)));
}

export class KeyNames {
  readonly lanes: readonly number[];
  readonly #givenPrefix: string;
  #prefix: string;

  constructor(prefix: string, isCluster: boolean) {
    this.#givenPrefix = prefix;
    this.#prefix = prefix;
    this.lanes = Array.from({ length: isCluster ? CLUSTER_LANES : 1 }, (_, lane) => lane);
  }

  /** A detached copy has keys of its own, even where it is given the same Redis and prefix as its original. */
  detachAs(installation: string): void {
    this.#prefix = `${this.#givenPrefix}-${installation}`;
  }

  /** `number` is a user's hash, a shard, or a lane's number in a Cluster, which is what the outbox stores. */
  laneOf(number: number): number {
    return number % this.lanes.length;
  }

  /** A hash with the lane's own state, which lua/lane.lua describes. */
  lane(lane: number): string {
    return this.#in(lane, 'lane');
  }

  /** A sorted set of the transactions that have reached the lane and are not folded yet. */
  applied(lane: number): string {
    return this.#in(lane, 'applied');
  }

  scratch(lane: number): string {
    return this.#in(lane, 'scratch');
  }

  /** A small hash from user ids to cached records. */
  bucket(source: number, userHash: number, bucketBits: number): string {
    return `${this.#prefix}:{${this.laneOf(userHash)}}:m:${source}:${userHash & ((1 << bucketBits) - 1)}`;
  }

  day(source: number, day: EpochDay, shard: number): string {
    return this.#in(shard, `d:${source}:${day}:${shard}`);
  }

  /** Matches every bucket and day bitmap, for SCAN. `parse` takes those keys apart. */
  get cachePattern(): string {
    return `${this.#prefix}:{*}:[md]:*`;
  }

  /** `number` is the bucket's number, or the day. */
  static parse(key: string): { lane: number; kind: 'bucket' | 'day'; source: number; number: number } | null {
    const [, lane, kind, source, number] = /:\{(\d+)\}:([md]):(\d+):(\d+)/.exec(key) ?? [];
    return lane
      ? { lane: +lane, kind: kind === 'm' ? 'bucket' : 'day', source: Number(source), number: Number(number) }
      : null;
  }

  /** A sorted set of the timeouts and shards that a room is using, by the instant until which anyone can be in them. */
  room(room: string): string {
    return this.#in(hashOf(room), `room:${room}`);
  }

  /** Who was online in one time window and shard. With `devices` it names one of the hashes that list those users' devices. */
  window(room: string, timeoutSeconds: number, shard: number, window: number, devices?: number): string {
    const part = devices === undefined ? 'online' : `devices.${devices}`;
    return this.#in(hashOf(room) + shard, `${part}:${timeoutSeconds}:${shard}:${window}:${room}`);
  }

  /** A sorted set of the rooms, by the instant until which anyone can be in them. */
  get rooms(): string {
    return this.#in(0, 'rooms');
  }

  get queue(): string {
    return `${this.#prefix}:{queue}:check-ins`;
  }

  get setAside(): string {
    return `${this.#prefix}:{queue}:set-aside`;
  }

  #in(number: number, name: string): string {
    return `${this.#prefix}:{${this.laneOf(number)}}:${name}`;
  }
}
