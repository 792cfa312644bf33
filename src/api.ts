import type { Cluster, Redis } from 'ioredis';
import type { AuditPage, Keys, Tokens } from './access/api.js';
import type { ActivityReports, Tags } from './analytics/api.js';
import type { Leaderboard, LeaderboardOptions, UserRank } from './boards/api.js';
import type { EntryPage, PrizeStock, RewardsQuery, RewardsRow, UserEntry } from './books/api.js';
import type { Estimate, EstimateOptions } from './check-ins/api.js';
import type { DeleteOptions, UserId } from './input/fields.js';
import type { Maintenance } from './maintenance/api.js';
import type { balances } from './operations/balances.js';
import type { checkIns } from './operations/check-ins.js';
import type { days } from './operations/days.js';
import type { Methods } from './operations/methods.js';
import type { Operation } from './operations/operation.js';
import type { programs } from './operations/programs.js';
import type { queue } from './operations/queue.js';
import type { ReadOptions, reads } from './operations/reads.js';
import type { eventImports, programImports, transfer } from './operations/transfer.js';
import type { users } from './operations/users.js';
import type { Room, RoomCount, RoomOptions } from './presence/api.js';
import type { ProgramRules } from './rules/program/written.js';
import type { Calendar } from './rules/results.js';
import type { Board } from './rules/views/scores.js';
import type { Stats } from './store/stats.js';
import type { ExportOptions, WorkbookExportOptions } from './transfer/api.js';
import type { Webhooks } from './webhooks/api.js';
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
  /** How long an idempotency key is remembered, from 1 to 744. Default 25. That of a grant or a spend is kept for good. */
  idempotencyHours?: number;
  /** The only clock that rules read. */
  now?: () => Date;
  /** Memory for the bitmaps that reports have read. Default 512 MiB, taken only as it is needed. */
  reportCacheBytes?: number;
  /** Told of failures that no call rejects with: Redis going down, a background job that will try again. */
  onError?: (error: unknown) => void;
}

/** A program or an event. */
export interface SourceInfo {
  name: string;
  kind: 'program' | 'event';
  timeZone: string;
  /** In that zone. */
  today: string;
}

export interface Programs extends Methods<typeof programs> {
  /** What these rules would have paid for a source's real check-ins. It stores nothing. */
  estimate(rules: ProgramRules, options: EstimateOptions): Promise<Estimate>;
}
/** Support and privacy requests. Each acts in every program. */
export interface Users extends Methods<typeof users> {}
/** The operator's view of the queue of check-ins. */
export interface IntakeQueue extends Methods<typeof queue> {}

/** Bringing data in and taking it out. An import stores nothing until all of its input has been read and checked. */
export interface Transfer extends Omit<Methods<typeof transfer>, 'export'> {
  /** The bytes of a workbook, in pieces. */
  export(what: 'days' | 'ledger' | 'users', options: WorkbookExportOptions): AsyncIterable<Uint8Array>;
  /** The text of a file, in pieces. */
  export(what: 'days' | 'ledger' | 'users', options?: ExportOptions): AsyncIterable<string>;
}

/** One check-in with its rules. */
export interface Program
  extends Methods<typeof checkIns & typeof days & typeof balances & typeof reads & typeof programImports> {
  /** Default: the user's present month. */
  calendar: Methods<typeof reads>['calendar'] & ((user: UserId, options: ReadOptions) => Promise<Calendar>);
  leaderboard(board: Board, options?: LeaderboardOptions): Promise<Leaderboard>;
  /** Null for a user without a score. */
  rank(board: Board, user: UserId, options?: ReadOptions & { month?: string }): Promise<UserRank | null>;

  /** How often each prize of the present rules has been won. */
  stock(): Promise<PrizeStock[]>;
  /** Every user's ledger entries of some UTC days: by day, then by user, oldest first. */
  entries(range: { from: string; to: string }): AsyncIterable<UserEntry>;
  /** The same entries, a page at a time. `limit` is 100 by default. */
  entriesPage(options: { from: string; to: string; limit?: number; cursor?: string | null }): Promise<EntryPage>;
}

export interface Analytics extends ActivityReports {
  /** The books: what was issued, spent, expired, taken back and erased, for each period and asset. */
  rewards(query: RewardsQuery): Promise<RewardsRow[]>;
}

export interface Daybit extends Maintenance, Methods<typeof eventImports> {
  /** A handle. An unknown program is `not_found` when it is used. */
  program(id: string): Program;
  programs: Programs;

  /** Records that a user did something on a day. `first` is true for one call per event, user and day. */
  track(event: string, user: UserId, options?: { at?: Date | string }): Promise<{ first: boolean }>;
  /** Removes an event with all its days, for good. */
  deleteEvent(event: string, options: DeleteOptions): Promise<void>;
  /** Every program and event, by name. */
  sources(): Promise<SourceInfo[]>;
  tags: Tags;
  analytics: Analytics;

  presence(room: string, options?: RoomOptions): Room;
  /** The rooms that anyone is in, fullest first. */
  rooms(): Promise<RoomCount[]>;

  users: Users;
  transfer: Transfer;
  webhooks: Webhooks;
  queue: IntakeQueue;
  keys: Keys;
  tokens: Tokens;
  /** The changes that no ledger holds: to rules, keys, subscribers and users. `limit` is 100 by default. */
  audit(options?: { limit?: number; cursor?: string | null }): Promise<AuditPage>;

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
