// This file owns the names of Redis keys, and which lane each lives in.

import { hashOf } from '../plumbing/hash.js';
import type { EpochDay } from '../time/days.js';

/**
 * A lane is a hash tag: its keys share a Cluster slot, so one script can change them together with the lane's own
 * record of how far it has got. A single server has one lane. This number is part of the stored format.
 */
export const CLUSTER_LANES = 64;

/** Users to a hash, on average and at most. Servers keep a hash compact up to 128 entries or more. */
const USERS_PER_BUCKET = 90;
const MIN_BUCKET_BITS = 8;

/** The pseudo-source whose records are users' slots. */
export const SLOT_RECORDS = 0;

export function bucketBitsFor(slots: number): number {
  return Math.max(MIN_BUCKET_BITS, Math.ceil(Math.log2(slots / USERS_PER_BUCKET)));
}

export class Keys {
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

  /** The lane of a user's hash, of a shard, or of a lane as a Cluster would number it. */
  laneOf(number: number): number {
    return number % this.lanes.length;
  }

  /** A hash: whose lane this is, its generation, tick and floor (see fence.lua), and which of its day bitmaps are whole. */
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

  /** For SCAN, with the means to read what it finds. */
  get indexPattern(): string {
    return `${this.#prefix}:{*}:[md]:*`;
  }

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

  /** One window of presence in one shard; with `devices`, the devices of some of its users. */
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
