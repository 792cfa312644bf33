import { realpathSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { getOrAdd } from '../plumbing/collections.js';
import { DaybitError, LockTimeout, messageOf, NothingWritten, RefusedRow } from '../plumbing/errors.js';
import {
  areTuples,
  type Database,
  type DatabaseFile,
  insertedColumns,
  isParameter,
  type Keys,
  type Parameter,
  type Queries,
  type Statement,
  standardConflictClause,
  type Transaction,
  textOf,
} from './database.js';
import { closeToOthers, createPrivately } from './sqlite-privacy.js';
import { watchForReplacement } from './sqlite-replaced.js';
import { rewrite } from './sqlite-rewrite.js';

/** How long another process may hold the file. The wait is asynchronous, so that it stalls nothing else. */
const BUSY_MS = 10_000;
const BEGIN_WRITING = 'BEGIN IMMEDIATE';
const CACHE_KIB = 64 * 1024;
/**
 * A check-in changes a small row on each of two pages, which a commit writes whole. So a new file's pages are half
 * of SQLite's usual size. With smaller ones, large rows would be slower to read.
 */
const PAGE_BYTES = 2048;
/** A checkpoint copies each page once however often it changed, so a longer log means less writing. */
const LOG_BYTES = 64 * 2 ** 20;

async function whenFree<Result>(attempt: () => Result): Promise<Result> {
  const deadline = performance.now() + BUSY_MS;
  for (;;) {
    try {
      return attempt();
    } catch (error) {
      const busy = error instanceof Sqlite.SqliteError && error.code.startsWith('SQLITE_BUSY');
      if (!busy || performance.now() > deadline) throw error;
      await sleep(1 + Math.random() * 4);
    }
  }
}

class SqliteDatabase implements Database {
  readonly engine = 'sqlite';
  readonly address: string;
  readonly file: DatabaseFile | undefined;
  readonly #file: Sqlite.Database;
  readonly #throwIfReplaced: (() => void) | undefined;
  readonly #prepared = new Map<string, Sqlite.Statement>();
  /** There is one connection, so calls run one after another. This resolves when the last one has ended. */
  #queue: Promise<unknown> = Promise.resolve();
  /** A rewrite that is under way. Writes wait for it before they join the queue, so that reads can go on. */
  #rewriting: Promise<unknown> | undefined;

  constructor(file: Sqlite.Database, path: string) {
    this.#file = file;
    this.address = path;
    if (file.memory) return;
    this.#throwIfReplaced = watchForReplacement(file.name.trim());
    const realPath = realpathSync(file.name.trim());
    this.file = {
      bytes: () =>
        Number(file.pragma('page_count', { simple: true })) * Number(file.pragma('page_size', { simple: true })),
      emptyLog: (patienceMs) => this.#emptyLog(patienceMs),
      rewrite: () => this.#rewrite(realPath),
    };
  }

  all<Row>(statement: Statement): Promise<Row[]> {
    return this.#enqueue(() =>
      whenFree(() => this.#prepare(textOf(statement, placeholderOf)).all(valuesOf(statement)) as Row[]),
    );
  }

  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    return this.#within(BEGIN_WRITING, work);
  }

  snapshot<Result>(work: (tx: Transaction) => Promise<Result>, options?: { writes: boolean }): Promise<Result> {
    // The pragma is a read, which takes the snapshot now, while a busy file can still be waited for.
    return this.#within(options?.writes ? BEGIN_WRITING : 'BEGIN; PRAGMA schema_version', work);
  }

  async longSnapshot<Result>(work: (tx: Queries) => Promise<Result>): Promise<Result> {
    // A database in memory can have no second connection.
    if (this.#file.memory) return this.snapshot(work);
    const second = await openSqlite(this.address);
    return second.snapshot(work).finally(() => second.close());
  }

  migration(work: (tx: Transaction) => Promise<void>): Promise<void> {
    return this.transaction(work);
  }

  async close(): Promise<void> {
    await this.#rewriting;
    await this.#queue;
    this.#file.close();
  }

  async #rewrite(path: string): Promise<void> {
    const done = this.#queue.then(() => rewrite(path, BUSY_MS));
    this.#rewriting = Promise.allSettled([done]).then(() => {
      this.#rewriting = undefined;
    });
    await done;
  }

  /** Other calls run between the attempts. */
  async #emptyLog(patienceMs: number): Promise<boolean> {
    const deadline = performance.now() + patienceMs;
    const isHeld = (): unknown => this.#file.pragma('wal_checkpoint(TRUNCATE)', { simple: true });
    while (await this.#enqueue(() => whenFree(isHeld))) {
      if (performance.now() > deadline) return false;
      await sleep(1 + Math.random() * 4);
    }
    return true;
  }

  #within<Result>(begin: string, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    if (this.#rewriting && begin === BEGIN_WRITING) return this.#rewriting.then(() => this.#within(begin, work));
    const rollBack = (): unknown => this.#file.inTransaction && this.#file.exec('ROLLBACK');
    return this.#enqueue(async () => {
      let ended = false;
      try {
        await whenFree(() => {
          rollBack();
          this.#file.exec(begin);
        });
        const result = await work(this.#transaction(() => !ended && this.#file.inTransaction));
        this.#prepare('COMMIT').run();
        return result;
      } finally {
        ended = true;
        rollBack();
      }
    });
  }

  /** When one branch of the work fails, the others can still be running. They must not write outside the transaction. */
  #transaction(isOpen: () => boolean): Transaction {
    const prepare = (text: string): Sqlite.Statement => {
      if (!isOpen()) throw new Sqlite.SqliteError('the transaction was rolled back', 'SQLITE_ABORT');
      return this.#prepare(text);
    };
    const all = async <Row>(statement: Statement): Promise<Row[]> =>
      prepare(textOf(statement, placeholderOf)).all(valuesOf(statement)) as Row[];
    return {
      all,
      lock: all,
      lockFree: all,
      run: (statement) => void prepare(textOf(statement, placeholderOf)).run(valuesOf(statement)),
      insert(table, rows, onConflict) {
        if (rows.length === 0) return;
        const columns = insertedColumns(table);
        const values = `(${columns.join(', ')}) VALUES (${columns.map(() => '?').join(', ')})`;
        const insert = prepare(`INSERT INTO ${table.name} ${values}${standardConflictClause(table, onConflict)}`);
        for (const row of rows) insert.run(...row);
      },
    };
  }

  #enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    const start = (): Promise<Result> => {
      this.#throwIfReplaced?.();
      return work();
    };
    const done = this.#queue.then(start).catch((error) => {
      if (!(error instanceof Sqlite.SqliteError)) throw error;
      if (error.code.startsWith('SQLITE_BUSY')) throw new LockTimeout(this.address);
      if (error.code.startsWith('SQLITE_CONSTRAINT'))
        throw new RefusedRow(`SQLite failed on ${this.address}: ${error.message}.`);
      const cure = error.code === 'SQLITE_FULL' ? 'Free some disk space' : 'Check the file and its disk';
      const reason = `SQLite failed on ${this.address}: ${error.message}.`;
      throw new NothingWritten('unavailable', reason, `${cure}, then try again.`, { cause: error });
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  #prepare(text: string): Sqlite.Statement {
    return getOrAdd(this.#prepared, text, () => this.#file.prepare(text));
  }
}

/** A list is bound as one JSON value, so that a statement is the same for every length. */
function placeholderOf(value: Parameter): string {
  if (!Array.isArray(value)) return '?';
  const keys: Keys = value;
  const columns = areTuples(keys) ? keys[0]?.map((_, index) => `value ->> ${index}`) : 'value';
  return `(SELECT ${columns} FROM json_each(?))`;
}

function valuesOf({ values }: Statement): unknown[] {
  const bound: unknown[] = [];
  for (const value of values) if (isParameter(value)) bound.push(Array.isArray(value) ? JSON.stringify(value) : value);
  return bound;
}

export async function openSqlite(path: string): Promise<Database> {
  let file: Sqlite.Database | undefined;
  try {
    // The driver trims the name too.
    if (path.trim() !== ':memory:') createPrivately(path.trim());
    file = new Sqlite(path, { timeout: 0 });
    // With WAL, anything less than FULL can lose commits when power fails.
    const settings = `PRAGMA page_size = ${PAGE_BYTES}; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
      PRAGMA secure_delete = ON; PRAGMA cache_size = -${CACHE_KIB}`;
    await whenFree(() => file?.exec(settings));
    const pageBytes = Number(await whenFree(() => file?.pragma('page_size', { simple: true })));
    file.pragma(`wal_autocheckpoint = ${LOG_BYTES / pageBytes}`);
    // Only now is it known to be a database, and not some other file that was named by mistake.
    if (!file.memory) closeToOthers(realpathSync(file.name.trim()));
    return new SqliteDatabase(file, path);
  } catch (error) {
    file?.close();
    const message = `Cannot open ${path} as a SQLite database: ${messageOf(error)}. Give a path in a folder that you can write to.`;
    throw new DaybitError('misconfigured', message, { cause: error });
  }
}
