import type { OnProgress } from '../plumbing/progress.js';

export interface HealthProblem {
  code:
    | 'sql_down'
    | 'worker_down'
    | 'writes_failing'
    | 'lock_held'
    | 'user_locked'
    | 'overloaded'
    | 'outbox_stuck'
    | 'recounting'
    | 'damaged'
    | 'not_durable'
    | 'clock_wrong'
    | 'redis_down'
    | 'no_worker'
    | 'webhooks_held'
    | 'webhooks_failing';
  detail: string;
}

export interface Health {
  /** True while check-ins can be recorded, which takes SQL alone. */
  ok: boolean;
  /** All that is wrong now, whether or not it stops check-ins. Empty when all is well. */
  problems: HealthProblem[];
  sql: { ok: boolean; engine: 'sqlite' | 'mysql' | 'postgres'; address: string; error?: string };
  /** Null without Redis. `trusted` is true while reads are answered from it. */
  redis: { ok: boolean; trusted: boolean; address: string; error?: string } | null;
  timeZone: string;
  /** The users that the database knows. */
  users: number;
  /** Calls in this process that wait for a transaction. */
  waitingWrites: number;
  /** Transactions that boards and reports do not show yet, and how far behind those may be. Null while SQL is down, or a worker of Citus. */
  outbox: { rows: number; lagSeconds: number } | null;
  /** Null without Redis, or while it is down. */
  queue: { waiting: number; setAside: number; lagSeconds: number } | null;
  /** Counted up to 100,000 for each subscriber. Null while SQL is down, or a worker of Citus. */
  webhooks: { pending: number; failing: number; givenUp: number; lagSeconds: number } | null;
  /** The latest month that has been archived, and how many closed months wait for it. */
  archive: { through: string | null; lagMonths: number };
}

export interface Diagnosis {
  check: string;
  status: 'ok' | 'warning' | 'failure';
  detail: string;
  /** What to do, unless it is `ok`. */
  cure?: string;
}

export interface ArchiveOptions {
  /** The day of the month on which the month before closes. Default 8. */
  archiveDay?: number;
  /** Drops ledger entries older than this many days (at least 3), and carries their sum forward. Default: keep all. */
  ledgerDays?: number;
  /** Drops rooms' history that is older than this many days. Default: keep all. */
  presenceDays?: number;
  onProgress?: OnProgress;
}

export interface ArchiveResult {
  /** The latest month that has closed. */
  through: string;
  freedKeys: number;
  /** The `expire` entries that it wrote. */
  expiries: number;
  droppedEntries: number;
  /** The ledger entries that it moved into packs. They read as before. */
  packedEntries: number;
}

export interface Problem {
  kind: 'counters' | 'months' | 'balances' | 'bitmap' | 'board' | 'books' | 'cache';
  /** The program, event or tag. */
  source: string;
  user?: string;
  detail: string;
  /** Set where a repair cannot be sure of what the user had, and so leaves it as it is. */
  needsDecision?: boolean;
}

export interface VerifyOptions {
  repair?: boolean;
  /** Lets a repair take the ledger's word where it may lack something, which can lose points. */
  trustLedger?: boolean;
  onProgress?: OnProgress;
}

export interface VerifyResult {
  /** True if nothing was wrong. */
  ok: boolean;
  users: number;
  /** How many things were wrong, and the first 100 of them. */
  problemCount: number;
  problems: Problem[];
  /** True if they were all mended. */
  repaired: boolean;
}

export interface DetachResult {
  /** The new identity. It starts the ids of new entries, and follows the prefix of keys in Redis. */
  installation: string;
  /** The names of those that were dropped. */
  subscribers: string[];
  /** The ids of the API keys that were revoked. */
  keys: string[];
}

export interface Maintenance {
  /** Never rejects. */
  health(): Promise<Health>;
  /** Checks connections, versions, eviction, durability, lag and clocks. */
  doctor(): Promise<Diagnosis[]>;
  /** Writes the expiries that are due, makes the closed months whole in SQL, frees what Redis holds for them, and packs their ledger entries. The worker does this by itself. */
  archive(options?: ArchiveOptions): Promise<ArchiveResult>;
  /** Empties Redis and fills it from SQL, while check-ins go on. */
  rebuild(options?: { onProgress?: OnProgress }): Promise<{ records: number; bitmaps: number }>;
  /** Recomputes counters, balances, bitmaps and boards from the record, and compares. */
  verify(options?: VerifyOptions): Promise<VerifyResult>;
  /** Changes the database's zone. Stored days stay as they are, and a day that it skips is excused. */
  changeTimeZone(timeZone: string): Promise<void>;
  /**
   * Makes a copy of a database independent of its original: it gets its own identity, secret for tokens and Redis keys,
   * and loses its subscribers, deliveries and API keys. Open the copy without Redis to do this. It is refused at the
   * address from which a subscriber's events are sent.
   */
  detach(): Promise<DetachResult>;
}
