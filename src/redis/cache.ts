// The commands that read and write cached records and day bitmaps. A miss always means "ask SQL".

import { type BitChanges, slotIn } from '../formats/effects.js';
import { offsetInShard, type Slot, shardOf } from '../formats/slots.js';
import { chunksOf, getOrAdd, groupBy } from '../plumbing/collections.js';
import { hashOf } from '../plumbing/hash.js';
import type { EpochDay } from '../time/days.js';
import { toRedisBits } from './bits.js';
import type { Connection } from './connection.js';
import { Keys } from './keys.js';
import type { CacheVersion } from './lanes.js';

export interface RecordName {
  source: number;
  user: string;
}

export interface CachedRecord extends RecordName {
  /** Starts with a version, and replaces only a lower one. */
  bytes: Buffer;
}

export interface BitName {
  source: number;
  day: EpochDay;
  slot: Slot;
}

export interface CacheWrite {
  records?: readonly CachedRecord[];
  bits?: readonly BitChanges[];
  /** The transactions that this completes, for each lane. */
  transactionIds?: ReadonlyMap<number, readonly string[]>;
}

/** The archive job frees day bitmaps sooner. This bounds them where no worker runs. */
const DAY_SECONDS = 75 * 86_400;
/** Records and bits to a script, which keeps each to a few milliseconds. */
const RECORDS_AT_ONCE = 500;
const BITS_AT_ONCE = 2000;

interface LaneWrite {
  buckets: string[];
  records: CachedRecord[];
  days: { key: string; offsets: number[] }[];
  bitCount: number;
}

function packRecords(records: readonly CachedRecord[]): Buffer {
  const packed = Buffer.allocUnsafe(
    records.reduce((size, { user, bytes }) => size + 5 + 3 * user.length + bytes.length, 0),
  );
  let at = 0;
  for (const { user, bytes } of records) {
    const userBytes = packed.write(user, at + 1);
    packed[at] = userBytes;
    at = packed.writeUInt32LE(bytes.length, at + 1 + userBytes);
    packed.set(bytes, at);
    at += bytes.length;
  }
  return packed.subarray(0, at);
}

function packOffsets(offsets: readonly number[]): Buffer {
  const packed = Buffer.allocUnsafe(4 * offsets.length);
  offsets.forEach((offset, index) => void packed.writeInt32LE(offset, 4 * index));
  return packed;
}

export class Cache {
  readonly #redis: Connection;
  readonly #keys: Keys;

  constructor(redis: Connection) {
    this.#redis = redis;
    this.#keys = redis.keys;
  }

  readRecords(cacheVersion: CacheVersion, names: readonly RecordName[]): Promise<(Buffer | null)[]> {
    const questions = names.map(({ source, user }) => {
      const hash = hashOf(user);
      return {
        lane: this.#keys.laneOf(hash),
        key: this.#keys.bucket(source, hash, cacheVersion.bucketBits),
        argument: user,
      };
    });
    return this.#read('read-records', cacheVersion, questions);
  }

  readBits(cacheVersion: CacheVersion, names: readonly BitName[]): Promise<(number | null)[]> {
    const questions = names.map(({ source, day, slot }) => {
      const shard = shardOf(slot);
      return { lane: this.#keys.laneOf(shard), key: this.#keys.day(source, day, shard), argument: offsetInShard(slot) };
    });
    return this.#read('read-bits', cacheVersion, questions);
  }

  /** Whether every lane took it. */
  async write(cacheVersion: CacheVersion, write: CacheWrite): Promise<boolean> {
    const lanes = [...this.#byLane(cacheVersion, write)].map(async ([lane, parts]) => {
      for (const part of parts) {
        const transactionIds = part === parts.at(-1) ? (write.transactionIds?.get(lane) ?? []) : [];
        const keys = [
          this.#keys.lane(lane),
          this.#keys.applied(lane),
          ...part.buckets,
          ...part.days.map(({ key }) => key),
        ];
        const args = [
          cacheVersion.generation,
          cacheVersion.tick,
          DAY_SECONDS,
          transactionIds.join(' '),
          part.records.length,
          packRecords(part.records),
        ];
        if (!(await this.#redis.run('write', keys, [...args, ...part.days.map(({ offsets }) => packOffsets(offsets))])))
          return false;
      }
      return true;
    });
    return (await Promise.all(lanes)).every(Boolean);
  }

  /** Null unless the shard's bitmap is whole. */
  countDay(cacheVersion: CacheVersion, source: number, day: EpochDay, shard: number): Promise<number | null> {
    return this.#redis.run(
      'count-day',
      [this.#keys.lane(shard), this.#keys.day(source, day, shard)],
      [cacheVersion.generation, cacheVersion.tick],
    );
  }

  /** Adds the stored users, who must have been read after the stamp, and gives the count; null if refused. */
  loadDay(
    cacheVersion: CacheVersion,
    source: number,
    day: EpochDay,
    shard: number,
    stored: Uint32Array,
  ): Promise<number | null> {
    const keys = [this.#keys.lane(shard), this.#keys.day(source, day, shard), this.#keys.scratch(shard)];
    return this.#redis.run('load-day', keys, [
      cacheVersion.generation,
      cacheVersion.tick,
      DAY_SECONDS,
      toRedisBits(stored),
    ]);
  }

  /** Drops the buckets that hold a user, under this and every earlier number of buckets. */
  async dropBuckets(cacheVersion: CacheVersion, sources: readonly number[], userHash: number): Promise<void> {
    const sizes = Array.from({ length: cacheVersion.bucketBits + 1 }, (_, bits) => bits);
    const keys = new Set(sources.flatMap((source) => sizes.map((bits) => this.#keys.bucket(source, userHash, bits))));
    for (const part of chunksOf([...keys], RECORDS_AT_ONCE)) await this.#redis.ask((client) => client.del(part));
  }

  /** Frees the bitmaps of days before `keptFrom` and the records that are not `isKept`. Gives the number of keys freed. */
  async prune(
    keptFrom: EpochDay,
    isKept: (source: number, record: Buffer) => boolean,
    onKeys: (keys: number) => void,
  ): Promise<number> {
    let freed = 0;
    for await (const keys of this.#redis.scan(this.#keys.indexPattern)) {
      const counts = await Promise.all(keys.map((key) => this.#pruneKey(key, keptFrom, isKept)));
      freed += counts.filter(Boolean).length;
      onKeys(keys.length);
    }
    return freed;
  }

  async #pruneKey(
    key: string,
    keptFrom: EpochDay,
    isKept: (source: number, record: Buffer) => boolean,
  ): Promise<number> {
    const parsed = Keys.parse(key);
    if (!parsed) return 0;
    const lane = this.#keys.lane(parsed.lane);
    if (parsed.kind === 'day') {
      if (parsed.number >= keptFrom) return 0;
      await this.#redis.ask((client) => client.hdel(lane, key));
      return this.#redis.ask((client) => client.del(key));
    }
    const fields = (await this.#redis.ask((client) => client.callBuffer('hscan', key, 0, 'COUNT', 10_000))) as [
      Buffer,
      Buffer[],
    ];
    const unwanted = chunksOf(fields[1], 2).filter(
      ([user, record]) => user?.length && record && !isKept(parsed.source, record),
    );
    return this.#redis.run('prune-bucket', [lane, key], unwanted.flat());
  }

  async #read<Answer>(
    script: string,
    cacheVersion: CacheVersion,
    questions: { lane: number; key: string; argument: string | number }[],
  ): Promise<(Answer | null)[]> {
    const answers = new Array<Answer | null>(questions.length).fill(null);
    const lanes = [...groupBy(questions.keys(), (index) => questions[index]?.lane ?? 0)].map(
      async ([lane, indexes]) => {
        const asked = indexes.map((index) => questions[index] as (typeof questions)[number]);
        const keys = [this.#keys.lane(lane), ...asked.map(({ key }) => key)];
        const reply = await this.#redis.run<Answer[]>(script, keys, [
          cacheVersion.generation,
          cacheVersion.tick,
          ...asked.map(({ argument }) => argument),
        ]);
        indexes.forEach((index, position) => {
          answers[index] = reply[position] ?? null;
        });
      },
    );
    await Promise.all(lanes);
    return answers;
  }

  /** Each lane's share of a write, cut into parts of bounded size. */
  #byLane(
    cacheVersion: CacheVersion,
    { records = [], bits = [], transactionIds }: CacheWrite,
  ): Map<number, LaneWrite[]> {
    const lanes = new Map<number, LaneWrite[]>();
    const partIn = (lane: number): LaneWrite => {
      const parts = getOrAdd(lanes, lane, () => []);
      const last = parts.at(-1);
      if (last && last.records.length < RECORDS_AT_ONCE && last.bitCount < BITS_AT_ONCE) return last;
      const part = { buckets: [], records: [], days: [], bitCount: 0 };
      parts.push(part);
      return part;
    };
    for (const lane of transactionIds?.keys() ?? []) partIn(lane);
    for (const record of records) {
      const hash = hashOf(record.user);
      const part = partIn(this.#keys.laneOf(hash));
      part.buckets.push(this.#keys.bucket(record.source, hash, cacheVersion.bucketBits));
      part.records.push(record);
    }
    for (const { source, day, slots } of bits) {
      for (const [shard, changes] of groupBy(slots, (change) => shardOf(slotIn(change)))) {
        for (const chunk of chunksOf(changes, BITS_AT_ONCE / 2)) {
          const part = partIn(this.#keys.laneOf(shard));
          const offsets = chunk.map((change) =>
            change < 0 ? ~offsetInShard(slotIn(change)) : offsetInShard(slotIn(change)),
          );
          part.days.push({ key: this.#keys.day(source, day, shard), offsets });
          part.bitCount += offsets.length;
        }
      }
    }
    return lanes;
  }
}
