import { randomInt } from 'node:crypto';
import { DaybitError } from '../plumbing/errors.js';
import { openRedis, type RedisClient } from '../redis/connection.js';
import { type Counters, setDamaged } from '../sql/counters.js';
import type { Database, Transaction } from '../sql/database.js';
import { locationOf } from '../sql/location.js';
import { migrate } from '../sql/migrations.js';
import { openPrepared } from '../sql/open.js';
import { readSqlProgress } from '../sql/progress.js';
import { HOUR_MS } from '../time/days.js';
import { Catalogs } from './catalog.js';
import { Changes } from './changes.js';
import { ClockCheck, requireRightClock } from './clock-check.js';
import { fixWallet, WalletChanged } from './fix-wallet.js';
import type { FoldParts } from './fold.js';
import { type ReadShare, readShareOf } from './read-share.js';
import { outlastRecentCounters, RecentCounters } from './recent-counters.js';
import { RecentFailures } from './recent-failures.js';
import { RedisIndex } from './redis-index.js';
import { Restores } from './restores.js';
import { type Stats, ZERO_STATS } from './stats.js';
import { Sync } from './sync.js';
import { takeZone } from './time-zone.js';
import { Wiper } from './wipe.js';

/** An hour more than a day, for clocks that disagree. */
const DEFAULT_IDEMPOTENCY_HOURS = 25;

export interface StoreOptions {
  database: string;
  redis?: string | readonly string[] | RedisClient;
  redisPrefix: string;
  /** Takes over and empties a Redis that belongs to another database, rather than refusing to open. */
  takeOverRedis?: boolean;
  timeZone?: string;
  /** Whether a database of an older format is migrated, rather than refused. */
  mayUpgrade?: boolean;
  /** How long an idempotency key is remembered. */
  idempotencyHours?: number;
  nowMs(): number;
  /** Set if `nowMs` is the machine's clock, which must then agree with the SQL server's. */
  checksClock?: boolean;
  /** The source of chance in prize draws. Default: that of `node:crypto`. */
  randomInt?(bound: number): number;
  onError(error: unknown): void;
}

/** The SQL database, which holds everything, with the Redis that caches some of it and what keeps the two in step. */
export class Store {
  readonly db: Database;
  /** The database's address without what does not identify it. A copy of the database has another. */
  readonly location: string;
  readonly reads: ReadShare;
  readonly failures = new RecentFailures();
  readonly recentCounters = new RecentCounters();
  readonly idempotencyMs: number;
  readonly catalogs: Catalogs;
  readonly clock: ClockCheck;
  readonly restores: Restores;
  /** Null if Daybit runs without Redis. */
  readonly redis: RedisIndex | null;
  readonly sync: Sync;
  readonly wiper: Wiper;
  readonly stats: Stats;
  readonly nowMs: () => number;
  readonly randomInt: (bound: number) => number;
  readonly onError: (error: unknown) => void;
  #notingDamage: Promise<void> | undefined;

  private constructor(parts: FoldParts, sync: Sync, options: StoreOptions) {
    this.db = parts.db;
    this.location = locationOf(options.database);
    this.reads = readShareOf(parts.db);
    this.idempotencyMs = (options.idempotencyHours ?? DEFAULT_IDEMPOTENCY_HOURS) * HOUR_MS;
    this.catalogs = parts.catalogs;
    this.clock = parts.clock;
    this.restores = parts.restores;
    this.redis = parts.redis;
    this.sync = sync;
    this.wiper = new Wiper(parts, sync);
    this.stats = parts.stats;
    this.nowMs = parts.nowMs;
    this.randomInt = options.randomInt ?? randomInt;
    this.onError = parts.onError;
  }

  static async open(options: StoreOptions): Promise<Store> {
    const { nowMs, onError, timeZone, mayUpgrade = false } = options;
    const connection = options.redis === undefined ? null : await openRedis(options.redis, options.redisPrefix);
    let db: Database | undefined;
    try {
      // MySQL cannot undo a migration, so a check of the clock at its commit would come too late.
      const beforeChanges = options.checksClock ? requireRightClock : undefined;
      db = await openPrepared(options.database, (opened) => migrate(opened, { mayUpgrade, beforeChanges }));
      if (mayUpgrade) await outlastRecentCounters(db);
      const clock = new ClockCheck(options.checksClock ? db : null, onError);
      await clock.compare();
      db.beforeCommit = () => clock.throwIfWrong();
      const restores = new Restores(db, onError);
      const catalogs = await Catalogs.open(db, timeZone, nowMs());
      if (timeZone !== undefined) await takeZone(db, catalogs, timeZone, nowMs());
      await restores.check();
      const parts = { db, catalogs, clock, restores, stats: { ...ZERO_STATS }, nowMs, onError };
      const redis = connection && new RedisIndex(connection, parts);
      const sqlProgress = await readSqlProgress(db);
      if (options.takeOverRedis) await redis?.reset(sqlProgress, true);
      await redis?.attempt(() => redis.lanes.checkOwner());
      if (redis?.failure instanceof DaybitError && redis.failure.code === 'misconfigured') throw redis.failure;

      const sync = new Sync({ ...parts, redis }, sqlProgress);
      if (redis) await sync.checkNow().catch(onError);
      sync.start();
      return new Store({ ...parts, redis }, sync, options);
    } catch (error) {
      connection?.close();
      await db?.close();
      throw error;
    }
  }

  /**
   * One transaction: `lock` takes the rows, and `decide` says what changes. It resolves once SQL has committed and Redis
   * has been told, or found unreachable. `db` is the store's, narrowed to the partition of the users who are written.
   */
  async write<Locked, Result>(
    db: Database,
    lock: (tx: Transaction) => Promise<Locked>,
    decide: (locked: Locked, changes: Changes, tx: Transaction) => Promise<Result>,
  ): Promise<Result> {
    await this.clock.requireRight();
    const countersIn = await this.recentCounters.readerFor(db);
    const attempt = async (tx: Transaction): Promise<{ counters: Counters; changes: Changes; result: Result }> => {
      const [counters, locked] = await Promise.all([countersIn(tx), lock(tx)]);
      const changes = new Changes(await this.catalogs.at(counters.config, tx), this.nowMs());
      const result = await decide(locked, changes, tx);
      for (const program of changes.joinedPrograms) await fixWallet(tx, this.catalogs, program);
      await changes.writeTo(tx);
      return { counters, changes, result };
    };
    try {
      const { counters, changes, result } = await db.transaction(attempt);
      for (const part of changes.parts) await this.#publish(counters, part);
      return result;
    } catch (error) {
      if (error instanceof WalletChanged) return this.write(db, lock, decide);
      throw error;
    }
  }

  /** Notes that stored data could not be read. Every process's health check says so until a `verify` finds nothing wrong. */
  noteDamage(): void {
    if (this.sync.sqlProgress.damaged) return;
    this.sync.sqlProgress.damaged = 1;
    this.#notingDamage = this.db.transaction(async (tx) => setDamaged(tx, true)).catch(this.onError);
  }

  async close(): Promise<void> {
    await this.#notingDamage;
    await this.wiper.stop();
    await this.sync.stop();
    this.redis?.connection.close();
    await this.db.close();
  }

  /** Tells Redis about committed changes. */
  async #publish(counters: Counters, { effects, records }: Changes): Promise<void> {
    if (effects.isEmpty) return this.redis?.remember(counters, records);
    this.sync.noteWrite();
    const applied = await this.redis?.apply(counters, records, effects, [effects]);
    // Redis refuses the changes if it got a new generation or a fence during the transaction. A fold then puts them there,
    // so that the caller's next read shows them.
    if (applied === false) await this.sync.tryFlush();
  }
}
