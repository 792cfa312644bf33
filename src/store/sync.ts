// Keeps boards, reports and Redis up to date, also where no worker runs. Once a second every process makes a check: it folds
// the outbox unless another process has, and compares Redis with SQL. If they match, the process has a lease, and answers
// from Redis for a few seconds without asking SQL. All instants in this file are by the monotonic clock.
import { setTimeout as sleep } from 'node:timers/promises';
import { LockTimeout } from '../plumbing/errors.js';
import { coalesced, type Repeating, repeat } from '../plumbing/waiting.js';
import type { Comparison } from '../redis/lanes.js';
import { distrustRedis, lockCounterIfFree } from '../sql/counters.js';
import { readSqlProgress, type SqlProgress } from '../sql/progress.js';
import { type FoldParts, foldPage } from './fold.js';
import type { RedisIndex } from './redis-index.js';

const CHECK_MS = 1000;
/** The length of a lease. An answer from Redis can miss only writes that are younger than this. */
const LEASE_MS = 7000;
/** A read of a board or a report first folds the outbox if it could otherwise be further behind than this. */
const LAG_MS = 3500;
/** It also folds to show this process's own writes, but no more often than this. */
const OWN_WRITES_MS = 250;
/** A fold by a process that cannot reach Redis empties the cache for everyone. So it waits this long for another to fold. */
const GIVE_WAY_MS = 2500;

/**
 * How long to wait while another process holds the tick without raising it. A flush outlasts the locks of a frozen process,
 * while a read would rather give an older answer.
 */
const PATIENCE_MS = { flush: 15_000, read: 2000 };
const POLL_MS = 25;

export class Sync {
  /** SQL's counters and backlog, as last read. They are normally at most a second old. */
  sqlProgress: SqlProgress;
  /** Resolves once all that was committed before the call has been folded. */
  readonly flush = coalesced(() => this.#flush(PATIENCE_MS.flush));
  /** Like `flush`, but it gives up sooner and never rejects. It is for callers who can do without the fold. */
  readonly tryFlush = (): Promise<void> => (this.failure ? Promise.resolve() : this.#flushSoon().catch(() => {}));
  /** Why the latest fold failed, until one succeeds. */
  failure: unknown = null;
  /** Makes the check of every second at once. */
  readonly checkNow = coalesced(() => this.#checkNow());
  readonly #parts: FoldParts;
  readonly #flushSoon = coalesced(() => this.#flush(PATIENCE_MS.read));
  /** Since when another process has held the tick without raising it. */
  #heldTick: { tick: number; sinceMs: number } | null = null;
  #repeating: Repeating | undefined;
  /** All that was committed before this moment has been folded. */
  #foldedUpToMs = -Infinity;
  readonly #openedAtMs = performance.now();
  #wroteAtMs = -Infinity;
  #foldedForReadAtMs = -Infinity;
  /** When the previous check read SQL, and the newest outbox row that it saw. */
  #lastCheck: { atMs: number; newest: number } | null = null;

  constructor(parts: FoldParts, sqlProgress: SqlProgress) {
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

  /** Call it before reading a board or a report. If the outbox cannot be folded, the read goes on with older data. */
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

  /**
   * Folds a page, and gives the id up to which the outbox is empty. If another process holds the tick, it pauses and gives
   * null. Waiting for the lock in SQL instead would take a connection away from the writes.
   */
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
    const shouldGiveWay = (): boolean =>
      (!redis || !!redis.failure) && sqlProgress.generation !== 0 && performance.now() - startMs < GIVE_WAY_MS;

    while (isBehind() && shouldGiveWay()) {
      await sleep(100);
      sqlProgress = await this.#read();
    }
    for (let emptyUpTo = isBehind() ? 0 : Infinity; emptyUpTo < target; )
      emptyUpTo = (await this.#foldIfFree(sqlProgress, patienceMs)) ?? (this.sqlProgress.oldest ?? Infinity) - 1;
    // A partition's server that is down may hold writes that neither the boards nor Redis have, so the flush is not complete.
    if (sqlProgress.unreachable[0]) throw sqlProgress.unreachable[0].error;
    this.#folded(startMs);
    if (isBehind()) await this.#renewLease(this.#foldedUpToMs, await this.#read());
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

    // Rows that are new since the previous check are left for the next one. A fold then takes many at once, and many
    // processes together fold no more often than one would.
    const allRowsAreNew = last && !redisIsBack && (sqlProgress.oldest ?? 0) > last.newest;
    const foldedUpToMs = sqlProgress.oldest !== null && allRowsAreNew ? last.atMs : atMs;
    if ((sqlProgress.oldest !== null && !allRowsAreNew) || sqlProgress.unreachable.length > 0) {
      await this.#flushSoon();
      sqlProgress = await this.#read();
    } else this.failure = null;
    this.#folded(foldedUpToMs);

    await redis?.lookForLostWrites(foldedUpToMs);
    if (redis?.hasLostWrites) sqlProgress = await this.#distrustEverywhere(redis);
    const found = await this.#renewLease(foldedUpToMs, sqlProgress);
    if (found === null || found === 'level') return;
    // Redis seems not to match SQL. Any fold, this process's or another's, settles that under the lock on the tick.
    while (
      this.sqlProgress.tick === sqlProgress.tick &&
      (await this.#foldIfFree(sqlProgress, PATIENCE_MS.read, true)) === null
    );
    await this.#renewLease(foldedUpToMs, await this.#read());
  }

  /** Stores generation 0, so that no process trusts Redis until a fold has reset it. Gives SQL's progress after that. */
  async #distrustEverywhere(redis: RedisIndex): Promise<SqlProgress> {
    await this.#parts.db.transaction(distrustRedis);
    redis.hasLostWrites = false;
    return this.#read();
  }

  /**
   * Compares Redis with `sqlProgress`, which must have been read after `foldedUpToMs`. It renews the lease if they match, and
   * ends it if Redis is behind. Null if Redis is absent or has failed.
   */
  async #renewLease(foldedUpToMs: number, sqlProgress: SqlProgress): Promise<Comparison | null> {
    const { redis } = this.#parts;
    const found = redis && (await redis.attempt(() => redis.lanes.compareWith(sqlProgress)));
    // This mostly means that another process has folded since SQL was read, so the lease stays as it is.
    if (found === 'ahead') return found;
    // While Redis was down, this process's writes did not reach it. It has them only once they have been folded.
    const complete = redis && foldedUpToMs >= redis.reachedSinceMs;
    redis?.trust(sqlProgress, found === 'level' && complete ? foldedUpToMs + LEASE_MS : 0);
    return found;
  }
}
