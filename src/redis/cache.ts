// The commands that read and write the cache. It holds day bitmaps and records. A record is the bytes that are cached for
// one user in one source: the part of their member that reads need, or their slot. A miss always means "ask SQL".

import { type BitChanges, slotIn } from '../formats/effects.js';
import { offsetInShard, type Slot, shardOf } from '../formats/slots.js';
import { chunksOf, getOrAdd, groupBy, sum } from '../plumbing/collections.js';
import { hashOf } from '../plumbing/hash.js';
import type { EpochDay } from '../time/days.js';
import { toRedisBits } from './bits.js';
import type { Argument, Connection } from './connection.js';
import { KeyNames } from './keys.js';
import type { CacheVersion, LaneTransactions } from './lanes.js';

export interface RecordName {
  source: number;
  user: string;
}

export interface CachedRecord extends RecordName {
  /** They start with a version number. Redis keeps the higher version, so a late write cannot undo a newer one. */
  bytes: Buffer;
}

export interface BitName {
  source: number;
  day: EpochDay;
  slot: Slot;
}

interface CacheWrite {
  records?: readonly CachedRecord[];
  bits?: readonly BitChanges[];
  /** The SQL transactions whose changes these are. Each lane lists them once it has applied its whole share. */
  transactionIds?: LaneTransactions;
}

/** How long a day bitmap lives where no worker runs. A worker's archive job frees it sooner. */
const DAY_SECONDS = 75 * 86_400;
/** The most that one script writes. Redis does nothing else meanwhile, so a script should take only a few milliseconds. */
const RECORDS_AT_ONCE = 500;
const BITS_AT_ONCE = 2000;
/** To add a stretch to a bitmap costs Redis about as much as to set this many bits one by one. */
const STRETCH_BITS = 32;
const STRETCH_BYTES_PER_BIT = 16;
/** It is higher than any offset, and so tells lua/write.lua that a stretch follows. */
const STRETCH = 2 ** 30;

/** Whether a record is still worth its memory. */
type IsKept = (source: number, record: Buffer) => boolean;

/** What one script writes. */
interface LaneWrite {
  buckets: string[];
  records: CachedRecord[];
  days: { key: string; changes: Buffer }[];
  bitCount: number;
}

/** Many records as one argument, in the layout that lua/write.lua reads. */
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

/** The same as a stretch of the bitmap, if they are many additions that lie close together, as new users do. Otherwise null. */
function packStretch(offsets: readonly number[]): Buffer | null {
  if (offsets.length < STRETCH_BITS || offsets.some((offset) => offset < 0)) return null;
  const sorted = new Uint32Array(offsets).sort();
  const firstByte = (sorted[0] as number) >> 3;
  if (((sorted.at(-1) as number) >> 3) - firstByte > STRETCH_BYTES_PER_BIT * offsets.length) return null;
  const bytes = toRedisBits(sorted.map((offset) => offset - 8 * firstByte));
  return Buffer.concat([packOffsets([STRETCH + firstByte]), bytes]);
}

export class Cache {
  readonly #redis: Connection;
  readonly #keys: KeyNames;

  constructor(redis: Connection) {
    this.#redis = redis;
    this.#keys = redis.keys;
  }

  readRecords(version: CacheVersion, names: readonly RecordName[]): Promise<(Buffer | null)[]> {
    const questions = names.map(({ source, user }, index) => {
      const hash = hashOf(user);
      const key = this.#keys.bucket(source, hash, version.bucketBits);
      return { index, lane: this.#keys.laneOf(hash), key, argument: user };
    });
    return this.#read('read-records', version, questions);
  }

  readBits(version: CacheVersion, names: readonly BitName[]): Promise<(number | null)[]> {
    const questions = names.map(({ source, day, slot }, index) => {
      const key = this.#keys.day(source, day, shardOf(slot));
      return { index, lane: this.#keys.laneOf(shardOf(slot)), key, argument: offsetInShard(slot) };
    });
    return this.#read('read-bits', version, questions);
  }

  /** False if some lane refused the write as too old. */
  async write(version: CacheVersion, write: CacheWrite): Promise<boolean> {
    const lanes = [...this.#byLane(version, write)].map(async ([lane, parts]) => {
      for (const part of parts) {
        const { buckets, records, days } = part;
        const completed = part === parts.at(-1) ? (write.transactionIds?.get(lane) ?? []) : [];
        const keys = [this.#keys.applied(lane), ...buckets, ...days.map(({ key }) => key)];
        if (days.length > 0) keys.push(this.#keys.scratch(lane));
        const bits = days.map(({ changes }) => changes);
        const args = [DAY_SECONDS, completed.join(' '), records.length, packRecords(records), ...bits];
        if (!(await this.#run('write', lane, version, keys, args))) return false;
      }
      return true;
    });
    return (await Promise.all(lanes)).every(Boolean);
  }

  /** The active users in one shard of a day. Null unless `loadDay` has completed that bitmap. */
  countDay(version: CacheVersion, source: number, day: EpochDay, shard: number): Promise<number | null> {
    return this.#run('count-day', shard, version, [this.#keys.day(source, day, shard)], []);
  }

  /** Completes a bitmap with the users in SQL, who must have been read after `version`. Gives the count, or null if refused. */
  loadDay(
    version: CacheVersion,
    source: number,
    day: EpochDay,
    shard: number,
    users: Uint32Array,
  ): Promise<number | null> {
    const keys = [this.#keys.day(source, day, shard), this.#keys.scratch(shard)];
    return this.#run('load-day', shard, version, keys, [DAY_SECONDS, toRedisBits(users)]);
  }

  /** Drops the buckets that hold a user, also those that were left behind when there were fewer buckets. */
  async dropBuckets(version: CacheVersion, sources: readonly number[], userHash: number): Promise<void> {
    const sizes = Array.from({ length: version.bucketBits + 1 }, (_, bits) => bits);
    const keys = new Set(sources.flatMap((source) => sizes.map((bits) => this.#keys.bucket(source, userHash, bits))));
    for (const part of chunksOf([...keys], RECORDS_AT_ONCE)) await this.#redis.ask((client) => client.del(part));
  }

  /** Frees the bitmaps of days before `keptFrom` and the records that are not `isKept`. Gives the number of keys freed. */
  async prune(keptFrom: EpochDay, isKept: IsKept, onKeys: (keys: number) => void): Promise<number> {
    let freed = 0;
    for await (const keys of this.#redis.scan(this.#keys.cachePattern)) {
      freed += sum(await Promise.all(keys.map((key) => this.#pruneKey(String(key), keptFrom, isKept))));
      onKeys(keys.length);
    }
    return freed;
  }

  /** Gives 1 if the key was freed, and otherwise 0. */
  async #pruneKey(key: string, keptFrom: EpochDay, isKept: IsKept): Promise<number> {
    const parsed = KeyNames.parse(key);
    if (!parsed) return 0;
    const lane = this.#keys.lane(parsed.lane);
    if (parsed.kind === 'day') {
      if (parsed.number >= keptFrom) return 0;
      await this.#redis.ask((client) => client.hdel(lane, key));
      return this.#redis.ask((client) => client.del(key));
    }
    const [, fields] = await this.#redis.ask((client) => client.hscanBuffer(key, 0, 'COUNT', 10_000));
    // The field with the empty name holds the bucket's generation.
    const unwanted = chunksOf(fields, 2).filter(
      ([user, record]) => user?.length && record && !isKept(parsed.source, record),
    );
    return this.#redis.run('prune-bucket', [lane, key], unwanted.flat());
  }

  /** Runs a script that first checks its lane against `version`. */
  #run<Reply>(script: string, lane: number, version: CacheVersion, keys: string[], args: Argument[]): Promise<Reply> {
    return this.#redis.run(script, [this.#keys.lane(lane), ...keys], [version.generation, version.tick, ...args]);
  }

  /** Asks each lane its questions in one script, and puts each answer at its question's `index`. */
  async #read<Answer>(
    script: string,
    version: CacheVersion,
    questions: { index: number; lane: number; key: string; argument: Argument }[],
  ): Promise<(Answer | null)[]> {
    const answers = new Array<Answer | null>(questions.length).fill(null);
    const lanes = [...groupBy(questions, ({ lane }) => lane)].map(async ([lane, asked]) => {
      const [keys, args] = [asked.map(({ key }) => key), asked.map(({ argument }) => argument)];
      const reply = await this.#run<Answer[]>(script, lane, version, keys, args);
      asked.forEach(({ index }, position) => {
        answers[index] = reply[position] ?? null;
      });
    });
    await Promise.all(lanes);
    return answers;
  }

  /** Each lane's share of a write, cut into parts of bounded size. */
  #byLane(version: CacheVersion, { records = [], bits = [], transactionIds }: CacheWrite): Map<number, LaneWrite[]> {
    const lanes = new Map<number, LaneWrite[]>();
    const partIn = (lane: number): LaneWrite => {
      const parts = getOrAdd(lanes, lane, () => []);
      const last = parts.at(-1);
      if (last && last.records.length < RECORDS_AT_ONCE && last.bitCount < BITS_AT_ONCE) return last;
      const part = { buckets: [], records: [], days: [], bitCount: 0 };
      parts.push(part);
      return part;
    };
    // A lane must list its transactions even if it has nothing else to write.
    for (const lane of transactionIds?.keys() ?? []) partIn(lane);
    for (const record of records) {
      const hash = hashOf(record.user);
      const part = partIn(this.#keys.laneOf(hash));
      part.buckets.push(this.#keys.bucket(record.source, hash, version.bucketBits));
      part.records.push(record);
    }
    for (const { source, day, slots } of bits) {
      for (const [shard, changes] of groupBy(slots, (change) => shardOf(slotIn(change)))) {
        const key = this.#keys.day(source, day, shard);
        const offsets = changes.map((change) =>
          change < 0 ? ~offsetInShard(slotIn(change)) : offsetInShard(slotIn(change)),
        );
        const stretch = packStretch(offsets);
        for (const packed of stretch ? [stretch] : chunksOf(offsets, BITS_AT_ONCE / 2).map(packOffsets)) {
          const part = partIn(this.#keys.laneOf(shard));
          part.days.push({ key, changes: packed });
          part.bitCount += stretch ? STRETCH_BITS : packed.length / 4;
        }
      }
    }
    return lanes;
  }
}
