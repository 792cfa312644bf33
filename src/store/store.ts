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
import { type ReadShare, readShareOf } from './read-share.js';
import { RecentCounters } from './recent-counters.js';
import { RecentFailures } from './recent-failures.js';
import { RedisIndex } from './redis-index.js';
import { Restores } from './restores.js';
import { newStats, type Stats } from './stats.js';
import { Sync } from './sync.js';
import { takeZone } from './time-zone.js';
import { Wiper } from './wipe.js';

/** An hour more than a day, for clocks that disagree. */
const DEFAULT_IDEMPOTENCY_HOURS = 25;

export interface StoreOptions {
  database: string;
  redis?: string | readonly string[] | RedisClient;
  redisPrefix: string;
  /** Empties a Redis that belongs to another database, where that would be refused. */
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

/** SQL as the record and Redis as its index, kept in step. */
export class Store {
  readonly db: Database;
  /** The database's address, in the form that tells it from a copy. */
  readonly location: string;
  readonly reads: ReadShare;
  readonly failures = new RecentFailures();
  readonly recentCounters = new RecentCounters();
  readonly idempotencyMs: number;
  readonly catalogs: Catalogs;
  readonly clock: ClockCheck;
  readonly restores: Restores;
  readonly redis: RedisIndex | null;
  readonly sync: Sync;
  readonly wiper: Wiper;
  readonly stats: Stats;
  readonly nowMs: () => number;
  readonly randomInt: (bound: number) => number;
  readonly onError: (error: unknown) => void;
  #noting: Promise<void> | undefined;

  private constructor(
    parts: Omit<Store, 'reads' | 'wiper' | 'failures' | 'recentCounters' | 'noteDamage' | 'write' | 'close'>,
  ) {
    this.db = parts.db;
    this.location = parts.location;
    this.reads = readShareOf(parts.db);
    this.idempotencyMs = parts.idempotencyMs;
    this.catalogs = parts.catalogs;
    this.clock = parts.clock;
    this.restores = parts.restores;
    this.redis = parts.redis;
    this.sync = parts.sync;
    this.wiper = new Wiper(parts);
    this.stats = parts.stats;
    this.nowMs = parts.nowMs;
    this.randomInt = parts.randomInt;
    this.onError = parts.onError;
  }

  static async open(options: StoreOptions): Promise<Store> {
    const { nowMs, onError, timeZone, mayUpgrade = false, idempotencyHours = DEFAULT_IDEMPOTENCY_HOURS } = options;
    const connection = options.redis === undefined ? null : await openRedis(options.redis, options.redisPrefix);
    let db: Database | undefined;
    try {
      // MySQL cannot undo a migration, so a check of the clock at its commit would come too late.
      const beforeChanges = options.checksClock ? requireRightClock : undefined;
      db = await openPrepared(options.database, (opened) => migrate(opened, { mayUpgrade, beforeChanges }));
      const clock = new ClockCheck(options.checksClock ? db : null, onError);
      await clock.compare();
      db.beforeCommit = () => clock.throwIfWrong();
      const restores = new Restores(db, onError);
      const catalogs = await Catalogs.open(db, timeZone, nowMs());
      if (timeZone !== undefined) await takeZone(db, catalogs, timeZone, nowMs());
      await restores.check();
      const location = locationOf(options.database);
      const stats = newStats();
      const redis = connection && new RedisIndex(connection, { catalogs, clock, restores, stats, nowMs, onError });
      const sqlProgress = await readSqlProgress(db);
      if (options.takeOverRedis) await redis?.reset(sqlProgress, true);
      await redis?.attempt(() => redis.lanes.checkOwner());
      if (redis?.failure instanceof DaybitError && redis.failure.code === 'misconfigured') throw redis.failure;

      const parts = { db, catalogs, clock, restores, redis, nowMs, randomInt: options.randomInt ?? randomInt, onError };
      const sync = new Sync(parts, sqlProgress);
      if (redis) await sync.checkNow().catch(onError);
      sync.start();
      return new Store({ ...parts, location, sync, stats, idempotencyMs: idempotencyHours * HOUR_MS });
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
      const changes = new Changes(await this.catalogs.at(counters.config, tx));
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

  /** Has every process's health check say that a record could not be read, until a `verify` finds nothing wrong. */
  noteDamage(): void {
    if (this.sync.sqlProgress.damaged) return;
    this.sync.sqlProgress.damaged = 1;
    this.#noting = this.db.transaction(async (tx) => setDamaged(tx, true)).catch(this.onError);
  }

  async close(): Promise<void> {
    await this.#noting;
    await this.wiper.stop();
    await this.sync.stop();
    this.redis?.connection.close();
    await this.db.close();
  }

  async #publish(counters: Counters, { effects, records }: Changes): Promise<void> {
    if (effects.isEmpty) return this.redis?.remember(counters, records);
    this.sync.noteWrite();
    const applied = await this.redis?.apply(counters, records, effects, [effects]);
    // Redis moved on during the transaction. A fold puts the changes there, so that the caller's next read shows them.
    if (applied === false) await this.sync.tryFlush();
  }
}
