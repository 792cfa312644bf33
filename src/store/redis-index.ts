// Redis as a cache that can always be done without: every failure here is a miss, never an error.

import { randomInt } from 'node:crypto';
import type { Effects } from '../formats/effects.js';
import { decodeCachedPart } from '../formats/member-codec.js';
import { type Batcher, batched } from '../plumbing/batcher.js';
import { chunksOf } from '../plumbing/collections.js';
import { type BitName, Cache, type CachedRecord, type RecordName } from '../redis/cache.js';
import type { Connection } from '../redis/connection.js';
import { bucketBitsFor } from '../redis/keys.js';
import { type CacheVersion, Lanes } from '../redis/lanes.js';
import type { Member } from '../rules/member/member.js';
import type { Counters } from '../sql/counters.js';
import { type EpochDay, FIRST_DAY, firstDayOf, later, monthOf, plus, readMonth, utcDayOf } from '../time/days.js';
import type { Catalogs } from './catalog.js';
import type { ClockCheck } from './clock-check.js';
import type { Restores } from './restores.js';
import type { Stats } from './stats.js';

const READS_AT_ONCE = 256;
const READS_IN_FLIGHT = 4;

/** The transactions that lanes are to have: each one's id, and its lanes as a Cluster numbers them. */
export type TransactionLanes = readonly { transactionId: string; lanes: Iterable<number> }[];

export interface RedisIndexParts {
  catalogs: Catalogs;
  clock: ClockCheck;
  restores: Restores;
  stats: Stats;
  nowMs(): number;
  onError(error: unknown): void;
}

type Read<Name, Answer> = (cacheVersion: CacheVersion, names: Name[]) => Promise<(Answer | null)[]>;

function memberIn(head: Buffer | null): Member | null {
  try {
    return head && decodeCachedPart(head);
  } catch {
    return null;
  }
}

export class RedisIndex {
  readonly connection: Connection;
  readonly cache: Cache;
  readonly lanes: Lanes;
  /** Why Redis is not being asked, until it answers again. */
  failure: unknown = null;
  /** When it last came back, by the monotonic clock. */
  reachedSinceMs = 0;
  /** Set from when Redis is found to have writes that SQL has lost, until SQL says that it cannot be trusted. */
  hasLostWrites = false;
  readonly #parts: RedisIndexParts;
  readonly #records: Batcher<RecordName, Buffer | null>;
  readonly #bits: Batcher<BitName, number | null>;
  readonly #readRecords: Read<RecordName, Buffer> = (cacheVersion, names) =>
    this.cache.readRecords(cacheVersion, names);
  #lease: { cacheVersion: CacheVersion; untilMs: number } | null = null;
  /** Some transactions that Redis had, and no fold had taken, at a reading of the monotonic clock. */
  #unfolded = { transactionIds: [] as string[], atMs: -Infinity };

  constructor(redis: Connection, parts: RedisIndexParts) {
    this.connection = redis;
    this.cache = new Cache(redis);
    this.lanes = new Lanes(redis);
    parts.catalogs.watch(({ settings: { installation, detachedFrom } }) => {
      if (installation === this.lanes.installation) return;
      this.lanes.installation = installation;
      if (detachedFrom) redis.keys.detachAs(installation);
      this.#lease = null;
    });
    parts.restores.watch(() => this.#distrust());
    this.#parts = parts;
    this.#records = this.#batchedRead(this.#readRecords);
    this.#bits = this.#batchedRead((cacheVersion, names) => this.cache.readBits(cacheVersion, names));
  }

  /** Null unless Redis is known to have had every write of a few seconds ago. */
  get trusted(): CacheVersion | null {
    const lease = this.#lease;
    // Under a wrong clock, a tap could pass for a repeat where it must be refused.
    return lease && performance.now() < lease.untilMs && !this.#parts.clock.isWrong ? lease.cacheVersion : null;
  }

  trust(cacheVersion: CacheVersion, untilMs: number): void {
    if (!this.failure && !this.hasLostWrites) this.#lease = { cacheVersion, untilMs };
  }

  /**
   * The tick does not show a write that SQL lost before it was folded. Redis then goes on listing its transaction, although all
   * that was committed before `foldedUpToMs` has been folded.
   */
  async lookForLostWrites(foldedUpToMs: number): Promise<void> {
    const earlier = this.#unfolded;
    if (foldedUpToMs <= earlier.atMs) return;
    const transactionIds = (await this.attempt(() => this.lanes.oldestUnfolded())) ?? [];
    if (transactionIds.some((id) => earlier.transactionIds.includes(id))) this.#distrust();
    this.#unfolded = { transactionIds, atMs: performance.now() };
  }

  /** The first day whose bitmaps Redis keeps: last month's first, or this month's once that is archived. */
  get keptFrom(): EpochDay {
    const archived = readMonth(this.#parts.catalogs.current.settings.archivedThrough ?? '');
    const lastMonth = plus(monthOf(utcDayOf(this.#parts.nowMs())), -1);
    return later(FIRST_DAY, firstDayOf(archived === null ? lastMonth : later(lastMonth, plus(archived, 1))));
  }

  /** Null if Redis fails, after which it is left alone until `probe` succeeds. */
  async attempt<Result>(work: () => Promise<Result>): Promise<Result | null> {
    if (this.failure) return null;
    try {
      return await work();
    } catch (error) {
      if (!this.failure) this.#parts.onError(error);
      this.failure = error;
      this.#lease = null;
      return null;
    }
  }

  /** Whether a Redis that had failed is back. */
  async probe(): Promise<boolean> {
    if (!this.failure) return false;
    await this.lanes
      .checkOwner()
      .then(() => this.lanes.checkWritable())
      .then(
        () => {
          this.failure = null;
          this.reachedSinceMs = performance.now();
        },
        (error) => {
          this.failure = error;
        },
      );
    return !this.failure;
  }

  record(name: RecordName): Promise<Buffer | null> {
    return this.trusted ? this.#records.submit(name) : Promise.resolve(null);
  }

  /** Enough of a member for a read, or null if SQL must be asked. */
  async member(name: RecordName): Promise<Member | null> {
    return memberIn(this.trusted && (await this.#records.submit(name)));
  }

  /** The same for many, who need not wait for a batch. */
  async members(names: RecordName[]): Promise<(Member | null)[]> {
    const parts = chunksOf(names, READS_AT_ONCE).map(async (part) =>
      (await this.#read(part, this.#readRecords)).map(memberIn),
    );
    return (await Promise.all(parts)).flat();
  }

  async hasBit(name: BitName): Promise<boolean> {
    return this.trusted !== null && name.day >= this.keptFrom && (await this.#bits.submit(name)) === 1;
  }

  /** Caches records that were read from SQL after the stamp. */
  async remember(cacheVersion: CacheVersion, records: readonly CachedRecord[]): Promise<void> {
    if (records.length === 0 || cacheVersion.generation === 0 || this.#parts.clock.isWrong) return;
    await this.attempt(() => this.cache.write(cacheVersion, { records }));
  }

  /** Applies committed changes. False if a lane refused them, and null if Redis failed. */
  apply(
    cacheVersion: CacheVersion,
    records: readonly CachedRecord[],
    effects: Effects,
    transactionIds: TransactionLanes,
  ): Promise<boolean | null> {
    const { keptFrom } = this;
    const bits = [...effects.bits.values()].filter(({ kind, day }) => kind === 'active' && day >= keptFrom);
    return this.attempt(() =>
      this.cache.write(cacheVersion, { records, bits, transactionIds: this.transactionsByLane(transactionIds) }),
    );
  }

  transactionsByLane(transactionIds: TransactionLanes): Map<number, string[]> {
    const byLane = new Map<number, string[]>();
    for (const { transactionId, lanes } of transactionIds) {
      for (const number of lanes) {
        const lane = this.connection.keys.laneOf(number);
        const listed = byLane.get(lane);
        if (!listed) byLane.set(lane, [transactionId]);
        else if (listed.at(-1) !== transactionId) listed.push(transactionId);
      }
    }
    return byLane;
  }

  /** Starts a generation in which Redis holds nothing, at the tick after the counters'. */
  async reset(counters: Counters, takeOver = false): Promise<CacheVersion> {
    this.#parts.clock.throwIfWrong();
    const cacheVersion = {
      generation: randomInt(1, 2 ** 31),
      tick: counters.tick + 1,
      bucketBits: bucketBitsFor(counters.slots),
    };
    await this.lanes.reset(cacheVersion, takeOver);
    return cacheVersion;
  }

  #distrust(): void {
    this.hasLostWrites = true;
    this.#lease = null;
  }

  async #read<Name, Answer>(names: Name[], read: Read<Name, Answer>): Promise<(Answer | null)[]> {
    const cacheVersion = this.trusted;
    const answers = (cacheVersion && (await this.attempt(() => read(cacheVersion, names)))) ?? names.map(() => null);
    for (const answer of answers) this.#parts.stats[answer ? 'cacheHits' : 'cacheMisses']++;
    return answers;
  }

  #batchedRead<Name, Answer>(read: Read<Name, Answer>): Batcher<Name, Answer | null> {
    return batched(READS_AT_ONCE, READS_IN_FLIGHT, (names) => this.#read(names, read));
  }
}
