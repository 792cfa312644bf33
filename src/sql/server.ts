// What MySQL and PostgreSQL share: several statements to a round trip, deadlines, retries, and what a failure means.
import { setTimeout as sleep } from 'node:timers/promises';
import { chunksByWeight } from '../plumbing/collections.js';
import { DaybitError, LockTimeout, messageOf, NothingWritten, RefusedRow } from '../plumbing/errors.js';
import { withoutSecrets } from '../plumbing/secrets.js';
import { withDeadline } from '../plumbing/waiting.js';
import { type Connection, Connections, type Pool } from './connections.js';
import type { Database, Engine, OnConflict, Queries, Statement, Table, Transaction, Value } from './database.js';
import { type Dialect, insertTexts, STATEMENT_CHARACTERS, statementText } from './statement-text.js';

export const POOL_SIZE = 10;
export const CONNECT_MS = 3000;
export const LOCK_WAIT_SECONDS = 5;
/**
 * The server ends a transaction that may hold locks once its process has been silent this long, as a frozen process is.
 * Together with one wait for a lock, that is within the 15 s that docs/guarantees.md promises.
 */
export const IDLE_SECONDS = 8;
const REPLY_MS = 7000;
const MIGRATION_REPLY_MS = 24 * 3_600_000;
const ATTEMPTS = 5;

/** A `reading` is a snapshot that takes no lock. A `long_reading` may also be silent for as long as it likes. */
export type Kind = 'transaction' | 'snapshot' | 'reading' | 'long_reading' | 'migration';

/** After a `conflict`, which is a deadlock or a serialization failure, the server has undone the transaction. */
export type FaultKind = 'conflict' | 'lock_timeout' | 'refused_row' | keyof typeof SERVER_FAULTS;

/** Faults that only the server's operator can mend. */
const SERVER_FAULTS = {
  read_only: {
    state: 'is read-only',
    cure: 'During a switchover, try again in a few seconds. Otherwise, give Daybit the address of the primary.',
  },
  disk_full: { state: 'has a full disk', cure: 'Free some space on the server, then try again.' },
  statement_log: {
    state: 'has binlog_format=STATEMENT, under which it refuses writes at READ COMMITTED',
    cure: 'Set binlog_format to ROW or MIXED.',
  },
  denied: { state: 'denies a right that Daybit needs', cure: 'Grant those that docs/connecting.md lists.' },
};

/**
 * The SQLSTATEs with which a server refuses a statement: for its data, a constraint, its syntax or rights, or in a trigger.
 * Other errors can come from a proxy or a coordinator that passed the `COMMIT` on, and did not learn what became of it.
 */
const REFUSED_STATEMENT = /^(21|22|23|42|44|45|P0)/;

export interface Driver extends Pool, Dialect {
  engine: Engine;
  /** Null unless the URL names one. */
  schema: string | null;
  /** The statements that begin each kind of transaction. A `single` statement has no transaction around it. */
  begin: Record<Kind | 'single', string[]>;
  /** Statements that undo those settings of `begin` which would outlast the transaction. */
  beforeEnd: string[];
  /** The statement that limits each wait for a lock. It may outlast the transaction. */
  lockWait(seconds: number): string;
  /** Follows `FOR UPDATE`. */
  skipLocked: string;
  faultKindOf(error: unknown): FaultKind | undefined;
  /** The five characters of the error's SQLSTATE. Undefined unless it came over the connection. */
  sqlStateOf(error: unknown): string | undefined;
  close(): Promise<void>;
}

/** The driver's error, set apart from what the caller's own code throws. */
class Failure extends Error {}

interface Waiting {
  text: string;
  resolve?(rows: unknown[]): void;
  reject?(error: unknown): void;
}

/** One transaction, or a single statement. It collects statements until a read or the commit sends them. */
class Session implements Transaction {
  wrote = false;
  commitSent = false;
  /** Set when the server fell silent, so that nothing more is asked of this connection. */
  silent = false;
  readonly #driver: Driver;
  readonly #connection: Connection;
  readonly #replyMs: number;
  readonly #messageCharacters: number;
  #waiting: Waiting[];
  #sent: Promise<void> = Promise.resolve();
  #failure: Failure | undefined;
  #hasSetLockWait = false;

  constructor(driver: Driver, connection: Connection, kind: Kind | null) {
    this.#driver = driver;
    this.#connection = connection;
    this.#replyMs = kind === 'migration' ? MIGRATION_REPLY_MS : REPLY_MS;
    // A migration sends one statement at a time, so that the server does not go on with it after it has been stopped.
    this.#messageCharacters = kind === 'migration' ? 0 : 2 * STATEMENT_CHARACTERS;
    this.#waiting = driver.begin[kind ?? 'single'].map((text) => ({ text }));
  }

  all<Row>(statement: Statement): Promise<Row[]> {
    return this.#ask(statementText(this.#driver, statement));
  }

  lock<Row>(statement: Statement): Promise<Row[]> {
    return this.#ask(`${statementText(this.#driver, statement)} FOR UPDATE`);
  }

  lockFree<Row>(statement: Statement): Promise<Row[]> {
    return this.#ask(`${statementText(this.#driver, statement)} FOR UPDATE ${this.#driver.skipLocked}`);
  }

  run(statement: Statement): void {
    this.wrote = true;
    this.#waiting.push({ text: statementText(this.#driver, statement) });
  }

  insert(table: Table, rows: readonly (readonly Value[])[], onConflict?: OnConflict): void {
    if (rows.length === 0) return;
    this.wrote = true;
    for (const text of insertTexts(this.#driver, table, rows, onConflict)) this.#waiting.push({ text });
  }

  setLockWait(seconds: number): void {
    this.#hasSetLockWait = true;
    this.#waiting.push({ text: this.#driver.lockWait(seconds) });
  }

  sendAhead(): Promise<void> {
    const earlier = this.#sent;
    this.#sent = earlier.then(() => this.#sendWaiting());
    return earlier;
  }

  async commit(): Promise<void> {
    for (const text of this.#driver.beforeEnd) this.#waiting.push({ text });
    await this.#ask('COMMIT');
  }

  /** False if the server did not confirm the rollback. */
  async rollBack(): Promise<boolean> {
    // Other branches of the work can still be running. Nothing that they ask may reach the connection.
    this.#failure ??= new Failure('rolled back', { cause: new Error('the transaction was rolled back') });
    await this.#sent;
    const resets = this.#hasSetLockWait ? [this.#driver.lockWait(LOCK_WAIT_SECONDS)] : [];
    return !this.silent && this.#send([...this.#driver.beforeEnd, 'ROLLBACK', ...resets]).then(Boolean, () => false);
  }

  #ask<Row>(text: string): Promise<Row[]> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ text, resolve: resolve as (rows: unknown[]) => void, reject });
      this.#sent = this.#sent.then(() => this.#sendWaiting());
    });
  }

  async #sendWaiting(): Promise<void> {
    const waiting = this.#waiting.splice(0);
    try {
      if (this.#failure) throw this.#failure.cause;
      for (const message of chunksByWeight(waiting, this.#messageCharacters, ({ text }) => text.length)) {
        this.commitSent = message.at(-1)?.text === 'COMMIT';
        const replies = await this.#send(message.map(({ text }) => text));
        for (const [index, { resolve }] of message.entries()) resolve?.(replies[index] ?? []);
      }
    } catch (cause) {
      this.#failure ??= new Failure(messageOf(cause), { cause });
      for (const { reject } of waiting) reject?.(this.#failure);
    }
  }

  #send(texts: string[]): Promise<unknown[][]> {
    const reply = this.#connection.send(texts);
    return withDeadline(reply, this.#replyMs, () => {
      this.silent = true;
      return new Error(`no reply in ${this.#replyMs / 1000} s`);
    });
  }
}

export class ServerDatabase implements Database {
  readonly engine: Engine;
  readonly address: string;
  beforeCommit?: () => void;
  readonly #driver: Driver;
  readonly #connections: Connections;

  constructor(driver: Driver, url: string) {
    this.engine = driver.engine;
    this.address = withoutSecrets(url);
    this.#driver = driver;
    this.#connections = new Connections(driver, REPLY_MS);
  }

  get schema(): string | null {
    return this.#driver.schema;
  }

  all<Row>(statement: Statement): Promise<Row[]> {
    return this.#session(null, (session) => session.all<Row>(statement));
  }

  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    return this.#session('transaction', work);
  }

  snapshot<Result>(work: (tx: Transaction) => Promise<Result>, options?: { writes: boolean }): Promise<Result> {
    return this.#session(options?.writes ? 'snapshot' : 'reading', work);
  }

  longSnapshot<Result>(work: (tx: Queries) => Promise<Result>): Promise<Result> {
    return this.#session('long_reading', work);
  }

  migration(work: (tx: Transaction) => Promise<void>): Promise<void> {
    return this.#session('migration', work);
  }

  async close(): Promise<void> {
    await withDeadline(this.#driver.close(), CONNECT_MS, () => new Error('The server is silent.')).catch(() => {});
  }

  async #session<Result>(kind: Kind | null, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      const connection = await this.#connect();
      const session = new Session(this.#driver, connection, kind);
      let reusable = true;
      try {
        const result = await work(session);
        if (session.wrote) this.beforeCommit?.();
        if (kind) await session.commit();
        return result;
      } catch (error) {
        reusable = await session.rollBack();
        if (!(error instanceof Failure)) throw error;
        const fault = this.#driver.faultKindOf(error.cause);
        const isRefusal = fault !== undefined || REFUSED_STATEMENT.test(this.#driver.sqlStateOf(error.cause) ?? '');
        const mayHaveCommitted = session.wrote && session.commitSent && !(reusable && isRefusal);
        // The connection may lead to a proxy that lost its server and went on with another, which lacks our settings.
        if (mayHaveCommitted) reusable = false;
        // A new connection may cure these two: it can reach a new primary, and gets the server's present settings.
        const needsNewConnection = fault === 'read_only' || fault === 'statement_log';
        if (needsNewConnection) this.#connections.renew();
        const mayGoBetter = needsNewConnection ? this.#connections.isRetired(connection) : fault === 'conflict';
        if (attempt === ATTEMPTS || mayHaveCommitted || !mayGoBetter)
          throw this.#explain(error.cause, mayHaveCommitted);
      } finally {
        // Ending the connection also frees a migration's lock, and undoes a long reading's settings.
        if (reusable && kind !== 'migration' && kind !== 'long_reading') connection.release();
        else connection.destroy();
      }
      await sleep(Math.random() * 10 * attempt);
    }
  }

  async #connect(): Promise<Connection> {
    const connecting = this.#connections.take();
    try {
      return await withDeadline(connecting, REPLY_MS, () => new Error(`no connection in ${REPLY_MS / 1000} s`));
    } catch (error) {
      connecting.then((late) => late.release()).catch(() => {});
      throw this.#explain(error, false);
    }
  }

  /** The driver's error is not passed on, because it can hold the statement, and with it a secret. */
  #explain(error: unknown, mayHaveCommitted: boolean): DaybitError {
    const cause = `The database at ${this.address} failed: ${messageOf(error)}.`;
    const kind = mayHaveCommitted ? undefined : this.#driver.faultKindOf(error);
    if (kind === 'lock_timeout') return new LockTimeout(`rows of ${this.address}`);
    if (kind === 'refused_row') return new RefusedRow(cause);
    if (kind && kind !== 'conflict') {
      const { state, cure } = SERVER_FAULTS[kind];
      return new NothingWritten('unavailable', `The database at ${this.address} ${state} (${messageOf(error)}).`, cure);
    }
    return mayHaveCommitted
      ? new DaybitError(
          'outcome_unknown',
          `${cause} The write may have been stored. Send it again with the same idempotency key.`,
        )
      : new NothingWritten('unavailable', cause, 'Check the server and its address, then try again.');
  }
}
