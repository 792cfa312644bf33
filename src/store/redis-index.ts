// Decides when Redis may be asked. Daybit can always do without it, so a failure here is a miss and never an error.

import { randomInt } from 'node:crypto';
import type { Effects } from '../formats/effects.js';
import { decodeCachedPart } from '../formats/member-codec.js';
import { type Batcher, batched } from '../plumbing/batcher.js';
import { chunksOf } from '../plumbing/collections.js';
import { type BitName, Cache, type CachedRecord, type RecordName } from '../redis/cache.js';
import type { Connection } from '../redis/connection.js';
import { bucketBitsFor } from '../redis/keys.js';
import { type CacheVersion, Lanes, type LaneTransactions } from '../redis/lanes.js';
import type { Member } from '../rules/member/member.js';
import type { Counters } from '../sql/counters.js';
import { type EpochDay, FIRST_DAY, firstDayOf, later, monthOf, plus, readMonth, utcDayOf } from '../time/days.js';
import type { StoreParts } from './parts.js';

const READS_AT_ONCE = 256;
const READS_IN_FLIGHT = 4;

/** SQL transactions, each with the lanes that it changes, as a Cluster numbers them. */
type Transactions = readonly { transactionId: string; lanes: Iterable<number> }[];

type Read<Name, Answer> = (version: CacheVersion, names: Name[]) => Promise<(Answer | null)[]>;

/** A record that cannot be decoded is a miss. */
function memberIn(record: Buffer | null): Member | null {
  try {
    return record && decodeCachedPart(record);
  } catch {
    return null;
  }
}

export class RedisIndex {
  readonly connection: Connection;
  readonly cache: Cache;
  readonly lanes: Lanes;
  /** The error after which Redis is no longer asked. Null again once `probe` finds it working. */
  failure: unknown = null;
  /** When Redis last came back from a failure, by the monotonic clock. */
  reachedSinceMs = 0;
  /** Set when Redis may hold writes that SQL has lost. `Sync` clears it once it has told all processes to distrust Redis. */
  hasLostWrites = false;
  readonly #parts: StoreParts;
  readonly #records: Batcher<RecordName, Buffer | null>;
  readonly #bits: Batcher<BitName, number | null>;
  readonly #readRecords: Read<RecordName, Buffer> = (version, names) => this.cache.readRecords(version, names);
  #lease: { version: CacheVersion; untilMs: number } | null = null;
  /** What `lookForLostWrites` last found listed in Redis, and when, by the monotonic clock. */
  #unfolded = { transactionIds: [] as string[], atMs: -Infinity };

  constructor(connection: Connection, parts: StoreParts) {
    this.connection = connection;
    this.cache = new Cache(connection);
    this.lanes = new Lanes(connection);
    parts.catalogs.watch(({ settings: { installation, detachedFrom } }) => {
      if (installation === this.lanes.installation) return;
      this.lanes.installation = installation;
      if (detachedFrom) connection.keys.detachAs(installation);
      this.#lease = null;
    });
    parts.restores.watch(() => this.#distrust());
    this.#parts = parts;
    this.#records = this.#batchedRead(this.#readRecords);
    this.#bits = this.#batchedRead((version, names) => this.cache.readBits(version, names));
  }

  /** The version to read with while this process has a lease, and otherwise null. */
  get trusted(): CacheVersion | null {
    const lease = this.#lease;
    // Under a wrong clock a check-in must be refused, but Redis could answer it as a duplicate.
    return lease && performance.now() < lease.untilMs && !this.#parts.clock.isWrong ? lease.version : null;
  }

  /** Sets the lease. `untilMs` is by the monotonic clock. */
  trust(version: CacheVersion, untilMs: number): void {
    if (!this.failure && !this.hasLostWrites) this.#lease = { version, untilMs };
  }

  /**
   * A write that SQL lost before any fold leaves the ticks equal. It shows in another way: Redis still lists its transaction
   * after a fold that would have taken it. Everything that was committed before `foldedUpToMs` has been folded.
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

  /** Runs commands on Redis. Gives null if that fails, and from then on without trying, until `probe` succeeds. */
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

  /** Tries a Redis that has failed. True only if it has come back just now. */
  async probe(): Promise<boolean> {
    if (!this.failure) return false;
    try {
      await this.lanes.checkOwner();
      await this.lanes.checkWritable();
      this.failure = null;
      this.reachedSinceMs = performance.now();
    } catch (error) {
      this.failure = error;
    }
    return !this.failure;
  }

  record(name: RecordName): Promise<Buffer | null> {
    return this.trusted ? this.#records.submit(name) : Promise.resolve(null);
  }

  /** The part of a member that reads need, or null if SQL must be asked. */
  async member(name: RecordName): Promise<Member | null> {
    return memberIn(this.trusted && (await this.#records.submit(name)));
  }

  /** The same for a list, which is sent at once rather than batched with other calls. */
  async members(names: RecordName[]): Promise<(Member | null)[]> {
    const parts = chunksOf(names, READS_AT_ONCE).map(async (part) =>
      (await this.#read(part, this.#readRecords)).map(memberIn),
    );
    return (await Promise.all(parts)).flat();
  }

  async hasBit(name: BitName): Promise<boolean> {
    return this.trusted !== null && name.day >= this.keptFrom && (await this.#bits.submit(name)) === 1;
  }

  /** Caches records. They must have been read from SQL after `version` was. */
  async remember(version: CacheVersion, records: readonly CachedRecord[]): Promise<void> {
    if (records.length === 0 || version.generation === 0 || this.#parts.clock.isWrong) return;
    await this.attempt(() => this.cache.write(version, { records }));
  }

  /** Applies committed changes. False if a lane refused them, and null if Redis failed. */
  apply(
    version: CacheVersion,
    records: readonly CachedRecord[],
    effects: Effects,
    transactions: Transactions,
  ): Promise<boolean | null> {
    const { keptFrom } = this;
    const bits = [...effects.bits.values()].filter(({ kind, day }) => kind === 'active' && day >= keptFrom);
    return this.attempt(() =>
      this.cache.write(version, { records, bits, transactionIds: this.transactionsByLane(transactions) }),
    );
  }

  transactionsByLane(transactions: Transactions): LaneTransactions {
    const byLane: LaneTransactions = new Map();
    for (const { transactionId, lanes } of transactions) {
      for (const number of lanes) {
        const lane = this.connection.keys.laneOf(number);
        const listed = byLane.get(lane);
        if (!listed) byLane.set(lane, [transactionId]);
        else if (listed.at(-1) !== transactionId) listed.push(transactionId);
      }
    }
    return byLane;
  }

  /** Starts a new generation, in which everything is a miss. Gives its version, with the next tick, for SQL to store. */
  async reset({ tick, slots }: Counters, takeOver = false): Promise<CacheVersion> {
    this.#parts.clock.throwIfWrong();
    const version = { generation: randomInt(1, 2 ** 31), tick: tick + 1, bucketBits: bucketBitsFor(slots) };
    await this.lanes.reset(version, takeOver);
    return version;
  }

  #distrust(): void {
    this.hasLostWrites = true;
    this.#lease = null;
  }

  async #read<Name, Answer>(names: Name[], read: Read<Name, Answer>): Promise<(Answer | null)[]> {
    const version = this.trusted;
    const answers = (version && (await this.attempt(() => read(version, names)))) ?? names.map(() => null);
    for (const answer of answers) this.#parts.stats[answer ? 'cacheHits' : 'cacheMisses']++;
    return answers;
  }

  #batchedRead<Name, Answer>(read: Read<Name, Answer>): Batcher<Name, Answer | null> {
    return batched(READS_AT_ONCE, READS_IN_FLIGHT, (names) => this.#read(names, read));
  }
}
