// The balances of a file, between their check and their import. They wait in a temporary SQLite database, whose index
// finds a user who comes twice, and which moves to disk when it outgrows its cache.
import Sqlite from 'better-sqlite3';
import { writingTemporarily } from '../temporary-file.js';
import type { Balance } from './open-balances.js';

export class HeldBalances {
  /** For an empty path, SQLite makes a temporary file, which it deletes when the database is closed. */
  readonly #database = new Sqlite('').exec(`
    PRAGMA journal_mode = OFF;
    CREATE TABLE balances (user TEXT, asset TEXT, amount INTEGER, UNIQUE (user, asset));
    BEGIN`);
  readonly #insert = this.#database.prepare('INSERT OR IGNORE INTO balances VALUES (?, ?, ?)');
  readonly #select = this.#database.prepare<[number, number], Balance>(
    'SELECT user, asset, amount FROM balances WHERE rowid > ? ORDER BY rowid LIMIT ?',
  );
  /** By asset. */
  readonly totals = new Map<string, number>();
  count = 0;

  /** False if the user has a balance of that asset already. */
  add({ user, asset, amount }: Balance): boolean {
    if (writingTemporarily(() => this.#insert.run(user, asset, amount)).changes === 0) return false;
    this.totals.set(asset, (this.totals.get(asset) ?? 0) + amount);
    this.count++;
    return true;
  }

  /** In the order in which they were added. */
  *pages(size: number): Generator<Balance[]> {
    for (let given = 0; given < this.count; given += size) yield this.#select.all(given, size);
  }

  close(): void {
    this.#database.close();
  }
}
