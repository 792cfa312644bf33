// The balances of a file, between their check and their import. They wait in a temporary SQLite database, whose index
// finds a user who comes twice, and which moves to disk when it outgrows its cache.
import Sqlite from 'better-sqlite3';
import { cannotSpill } from '../temporary-file.js';

export interface Balance {
  user: string;
  asset: string;
  amount: number;
}

export class HeldBalances {
  /** Without a path, the file has no name and goes when it is closed. */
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
    try {
      if (this.#insert.run(user, asset, amount).changes === 0) return false;
    } catch (error) {
      cannotSpill(error);
    }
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
