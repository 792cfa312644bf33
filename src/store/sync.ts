// Keeps boards, reports and Redis up to date even where no worker runs. Once a second, in a "beat", every process folds
// the outbox unless another has, and checks Redis against SQL. A check that passes is a lease: the process then answers
// from Redis for a few seconds without asking SQL.
import { setTimeout as sleep } from 'node:timers/promises';
import { LockTimeout } from '../plumbing/errors.js';
import { coalesced, type Repeating, repeat } from '../plumbing/waiting.js';
import { distrustRedis, lockCounterIfFree } from '../sql/counters.js';
import type { Database } from '../sql/database.js';
import { readSqlProgress, type SqlProgress } from '../sql/progress.js';
import { type FoldParts, foldPage } from './fold.js';
import type { RedisIndex } from './redis-index.js';
import type { Restores } from './restores.js';

const CHECK_MS = 1000;
/** How old a write that Redis lacks can be, at most, while Redis is trusted. */
const LEASE_MS = 7000;
/** Boards and reports fold first if they could be further behind than this. */
const LAG_MS = 3500;
/** They also fold first to show this process's own writes, but no more often than this. */
const OWN_WRITES_MS = 250;
/** A fold without Redis empties the cache of those who have it, so they are given this long to fold first. */
const GIVE_WAY_MS = 2500;

/** How long to wait for another process's fold that shows no progress: to outlast a frozen one, or to answer a read. */
const PATIENCE_MS = { flush: 15_000, read: 2000 };
const POLL_MS = 25;

export interface SyncParts extends FoldParts {
  db: Database;
  restores: Restores;
  onError(error: unknown): void;
}

export class Sync {
  /** The counters, as last read. */
  sqlProgress: SqlProgress;
  /** Resolves once all that was committed before the call has been folded. */
  readonly flush = coalesced(() => this.#flush(PATIENCE_MS.flush));
  /** The same where that is possible soon. It never rejects, for callers whose own work is done or can do without. */
  readonly tryFlush = (): Promise<void> => (this.failure ? Promise.resolve() : this.#flushSoon().catch(() => {}));
  /** Why the latest fold failed, until one succeeds. */
  failure: unknown = null;
  /** Renews the lease now. */
  readonly checkNow = coalesced(() => this.#checkNow());
  readonly #parts: SyncParts;
  readonly #flushSoon = coalesced(() => this.#flush(PATIENCE_MS.read));
  /** Since when another process has held the tick without raising it. */
  #heldTick: { tick: number; sinceMs: number } | null = null;
  #repeating: Repeating | undefined;
  /** All that was committed before this moment has been folded. These are readings of the monotonic clock. */
  #foldedUpToMs = -Infinity;
  readonly #openedAtMs = performance.now();
  #wroteAtMs = -Infinity;
  #foldedForReadAtMs = -Infinity;
  #lastCheck: { atMs: number; newest: number } | null = null;

  constructor(parts: SyncParts, sqlProgress: SqlProgress) {
    this.#parts = parts;
    this.sqlProgress = sqlProgress;
  }

  start(): void {
    this.#repeating = repeat(this.checkNow, { pauseMs: CHECK_MS, onError: this.#parts.onError, keepAlive: false });
  }

  async stop(): Promise<void> {
    await this.#repeating?.stop();
    if (this.#hasOwnWrites) await this.#flushSoon().catch(this.#parts.onError);
  }

  noteWrite(): void {
    this.#wroteAtMs = performance.now();
  }

  /** How far boards and reports may be behind, in milliseconds. */
  get lagMs(): number {
    return this.sqlProgress.oldest === null && !this.#hasOwnWrites
      ? 0
      : performance.now() - Math.max(this.#openedAtMs, this.#foldedUpToMs);
  }

  /** Called before reading a board or a report. While the outbox cannot be folded, the old answers stand. */
  async catchUp(): Promise<void> {
    const atMs = performance.now();
    const forOwnWrites = this.#hasOwnWrites && atMs - this.#foldedForReadAtMs > OWN_WRITES_MS;
    if (forOwnWrites) this.#foldedForReadAtMs = atMs;
    if (forOwnWrites || atMs - this.#foldedUpToMs > LAG_MS) await this.tryFlush();
  }

  get #hasOwnWrites(): boolean {
    return this.#wroteAtMs > this.#foldedUpToMs;
  }

  async #read(): Promise<SqlProgress> {
    this.sqlProgress = await readSqlProgress(this.#parts.db);
    return this.sqlProgress;
  }

  #folded(upToMs: number): void {
    this.#foldedUpToMs = Math.max(this.#foldedUpToMs, upToMs);
  }

  /** Null if another process holds the tick. Waiting in SQL instead would take a connection from the writes. */
  async #foldIfFree({ waiting }: SqlProgress, patienceMs: number, mendRedis = false): Promise<number | null> {
    const options = { mendRedis, partitions: waiting.map(({ partition }) => partition) };
    const emptyUpTo = await this.#parts.db.transaction(async (tx) =>
      (await lockCounterIfFree(tx, 'tick')) === null ? null : foldPage(tx, this.#parts, options),
    );
    if (emptyUpTo !== null) {
      this.#heldTick = null;
      return emptyUpTo;
    }
    await sleep(POLL_MS);
    const { tick } = await this.#read();
    if (this.#heldTick?.tick !== tick) this.#heldTick = { tick, sinceMs: performance.now() };
    if (performance.now() - this.#heldTick.sinceMs > patienceMs) throw new LockTimeout('the boards and reports');
    return null;
  }

  async #flush(patienceMs: number): Promise<void> {
    await this.#parts.clock.requireRight();
    try {
      await this.#foldAll(patienceMs);
      this.failure = null;
    } catch (error) {
      this.failure = error;
      throw error;
    }
  }

  async #foldAll(patienceMs: number): Promise<void> {
    const { redis } = this.#parts;
    const startMs = performance.now();
    let sqlProgress = await this.#read();
    const target = sqlProgress.newest ?? 0;
    const isBehind = (): boolean => (sqlProgress.oldest ?? Infinity) <= target;

    while (
      isBehind() &&
      (!redis || redis.failure) &&
      sqlProgress.generation !== 0 &&
      performance.now() - startMs < GIVE_WAY_MS
    ) {
      await sleep(100);
      sqlProgress = await this.#read();
    }
    for (let emptyUpTo = isBehind() ? 0 : Infinity; emptyUpTo < target; )
      emptyUpTo = (await this.#foldIfFree(sqlProgress, patienceMs)) ?? (this.sqlProgress.oldest ?? Infinity) - 1;
    // The other workers' writes have been folded. This one may have some that neither the boards nor Redis have.
    if (sqlProgress.unreachable[0]) throw sqlProgress.unreachable[0].error;
    this.#folded(startMs);
    if (isBehind()) await this.#renew(this.#foldedUpToMs, await this.#read());
  }

  async #checkNow(): Promise<void> {
    const { redis, catalogs, clock, restores } = this.#parts;
    const redisIsBack = await redis?.probe();
    const atMs = performance.now();
    const last = this.#lastCheck;
    let sqlProgress = await this.#read();
    this.#lastCheck = { atMs, newest: sqlProgress.newest ?? 0 };
    await restores.check();
    await catalogs.follow(sqlProgress.config);
    await clock.compare();
    if (clock.isWrong) return;

    // A row is left for one beat, so that a fold takes many at once, and many processes fold no more often than one.
    const nothingWaited = last && !redisIsBack && (sqlProgress.oldest ?? 0) > last.newest;
    const foldedUpToMs = sqlProgress.oldest !== null && nothingWaited ? last.atMs : atMs;
    if ((sqlProgress.oldest !== null && !nothingWaited) || sqlProgress.unreachable.length > 0) {
      await this.#flushSoon();
      sqlProgress = await this.#read();
    } else this.failure = null;
    this.#folded(foldedUpToMs);

    await redis?.lookForLostWrites(foldedUpToMs);
    if (redis?.hasLostWrites) sqlProgress = await this.#disown(redis);
    const found = await this.#renew(foldedUpToMs, sqlProgress);
    if (found === null || found === 'level') return;
    // A fold compares the two under the lock, whether it is this one or another process's.
    while (
      this.sqlProgress.tick === sqlProgress.tick &&
      (await this.#foldIfFree(sqlProgress, PATIENCE_MS.read, true)) === null
    );
    await this.#renew(foldedUpToMs, await this.#read());
  }

  /** Tells every process that Redis cannot be trusted, and gives the pulse after that. */
  async #disown(redis: RedisIndex): Promise<SqlProgress> {
    await this.#parts.db.transaction(distrustRedis);
    redis.hasLostWrites = false;
    return this.#read();
  }

  /**
   * Trusts Redis if it has just what the pulse says was folded, and gives what it found: null without Redis. The pulse must be
   * from after `foldedUpToMs`.
   */
  async #renew(foldedUpToMs: number, sqlProgress: SqlProgress): Promise<'behind' | 'level' | 'ahead' | null> {
    const { redis } = this.#parts;
    const found = redis && (await redis.attempt(() => redis.lanes.compareWith(sqlProgress)));
    // Mostly another process has folded since the pulse, so the lease is neither renewed nor ended.
    if (found === 'ahead') return found;
    // Writes that this process could not pass on to Redis must have been folded first.
    const complete = redis && foldedUpToMs >= redis.reachedSinceMs;
    redis?.trust(sqlProgress, found === 'level' && complete ? foldedUpToMs + LEASE_MS : 0);
    return found;
  }
}
