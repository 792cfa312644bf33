import type { Cluster, Redis } from 'ioredis';
import type { ApiKey } from './access/results.js';
import type { UserId } from './input/fields.js';
import type { auditList } from './operations/audit.js';
import type { balances } from './operations/balances.js';
import type { boards } from './operations/boards.js';
import type { bookReports, books, estimates } from './operations/books.js';
import type { checkIns } from './operations/check-ins.js';
import type { days } from './operations/days.js';
import type { events, liveCounts } from './operations/events.js';
import type { keys } from './operations/keys.js';
import type { maintenance } from './operations/maintenance.js';
import type { Methods } from './operations/methods.js';
import type { Operation } from './operations/operation.js';
import type { points } from './operations/points.js';
import type { RoomOptions, room, rooms } from './operations/presence.js';
import type { programs } from './operations/programs.js';
import type { queue } from './operations/queue.js';
import type { ReadOptions, reads } from './operations/reads.js';
import type { reports, segments } from './operations/reports.js';
import type { tags } from './operations/tags.js';
import type { tokens } from './operations/tokens.js';
import type { eventImports, programImports, transfer } from './operations/transfer.js';
import type { users } from './operations/users.js';
import type { Webhooks } from './operations/webhooks.js';
import type { Calendar } from './rules/results.js';
import type { Stats } from './store/stats.js';
import type { ExportOptions, WorkbookExportOptions } from './transfer/api.js';
import type { Worker, WorkerOptions } from './worker/api.js';

export interface DaybitOptions {
  /** A SQLite path, `:memory:`, `mysql://…` or `postgres://…`. Default `./daybit.db`. Its tables start with `daybit_`. */
  database?: string;
  /** `redis://…` or `rediss://…`, a list of URLs for a Cluster, or your own ioredis client, which stays yours to close. */
  redis?: string | readonly string[] | Redis | Cluster;
  /** Lets installations share a Redis. Default `daybit`. */
  redisPrefix?: string;
  /** Claims a Redis prefix that belongs to another database, which is otherwise refused. */
  takeOverRedis?: boolean;
  /** The database's zone. Default UTC. Once the database has a day, a different one is an error. */
  timeZone?: string;
  /** How long an idempotency key is remembered, from 1 to 744. Default 25. That of a write which moves money on your word alone is kept for good. */
  idempotencyHours?: number;
  /** The only clock that rules read. */
  now?: () => Date;
  /** Memory for the bitmaps that reports have read. Default 512 MiB, taken only as it is needed. */
  reportCacheBytes?: number;
  /** Told of failures that no call rejects with: Redis going down, a background job that will try again. */
  onError?: (error: unknown) => void;
}

export interface Programs extends Methods<typeof programs & typeof estimates> {}
export interface Tags extends Methods<typeof tags> {}
/** Exact counts from the bitmaps. They follow a write within 5 seconds, and at once after `flush()`. */
export interface ActivityReports extends Methods<typeof reports & typeof segments & typeof liveCounts> {}
export interface Analytics extends ActivityReports, Methods<typeof bookReports> {}
/** Who is online in one room. With Redis every process sees the same room; without it, only its own. */
export interface Room extends Methods<typeof room> {}
/** Support and privacy requests. Each acts in every program. */
export interface Users extends Methods<typeof users> {}
/** The operator's view of the queue of check-ins. */
export interface IntakeQueue extends Methods<typeof queue> {}
/** The keys with which servers call the HTTP API. */
export interface Keys extends Methods<typeof keys> {
  /** @internal Finds a key in memory, without the promise that every request would otherwise wait for. */
  known(keyHash: string): ApiKey | null;
}
/** Short-lived JWTs with which one user's browser or app calls the HTTP API. They need no SQL. */
export interface Tokens extends Methods<typeof tokens> {}

/** Bringing data in and taking it out. An import stores nothing until all of its input has been read and checked. */
export interface Transfer extends Omit<Methods<typeof transfer>, 'export'> {
  /** The bytes of a workbook, in pieces. */
  export(what: 'days' | 'ledger' | 'users', options: WorkbookExportOptions): AsyncIterable<Uint8Array>;
  /** The text of a file, in pieces. */
  export(what: 'days' | 'ledger' | 'users', options?: ExportOptions): AsyncIterable<string>;
}

/** One check-in with its rules. */
export interface Program
  extends Methods<typeof checkIns & typeof days & typeof balances & typeof points & typeof reads>,
    Methods<typeof boards & typeof books & typeof programImports> {
  /** Default: the user's present month. */
  calendar: Methods<typeof reads>['calendar'] & ((user: UserId, options: ReadOptions) => Promise<Calendar>);
}

export interface Maintenance extends Methods<typeof maintenance> {}

export interface Daybit
  extends Maintenance,
    Methods<typeof events & typeof eventImports & typeof rooms & typeof auditList> {
  /** A handle. An unknown program is `not_found` when it is used. */
  program(id: string): Program;
  programs: Programs;

  tags: Tags;
  analytics: Analytics;

  presence(room: string, options?: RoomOptions): Room;

  users: Users;
  transfer: Transfer;
  webhooks: Webhooks;
  queue: IntakeQueue;
  keys: Keys;
  tokens: Tokens;

  /** Resolves once boards and reports show every write that has been acknowledged, and any recount, deletion or filling of the books has ended. */
  flush(): Promise<void>;
  /** Runs webhooks, the intake queue and the archive job in this process. */
  startWorker(options?: WorkerOptions): Worker;
  stats(): Stats;
  /** @internal Runs an operation on input that the caller has checked by its fields. */
  perform<Result>(operation: Operation<(...args: never[]) => Result>, input: object): Result;
  /** Finishes the calls that were accepted, stops workers, and closes the connections. */
  close(): Promise<void>;
}
