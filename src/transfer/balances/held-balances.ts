// The rows of a file, between their check and their import. They wait in a temporary SQLite database, whose index brings
// those of one balance together, and which moves to disk when it outgrows its cache.
import Sqlite from 'better-sqlite3';
import { quote } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import type { Rules } from '../../rules/program/compiled.js';
import type { Source } from '../../rules/program/source.js';
import type { OpeningPart } from '../../rules/wallets/balance-commands.js';
import type { EpochDay } from '../../time/days.js';
import type { BalancesSummary } from '../api.js';
import { LeftOutRows } from '../left-out.js';
import { writingTemporarily } from '../temporary-file.js';
import type { Balance } from './open-balances.js';

/** These stand in the place of a last day: for a part that has none, and for a row that could not be read. */
export const [NO_DAY, UNREAD] = [1e6, -1];

type Part = [amount: number, rows: number, user: string, asset: string, day: number];

export interface HeldBalance extends Balance {
  rows: number;
  /** With those whose last day is past. They are not opened, but an earlier run may have opened them. */
  allParts: OpeningPart[];
}

export class HeldBalances {
  readonly leftOut = new LeftOutRows();
  readonly preview: NonNullable<BalancesSummary['preview']> = [];
  /** For an empty path, SQLite makes a temporary file, which it deletes when the database is closed. */
  readonly #database = new Sqlite('').exec(`
    PRAGMA journal_mode = OFF;
    CREATE TABLE parts (amount INTEGER, rows INTEGER, user TEXT, asset TEXT, day INTEGER, UNIQUE (user, asset, day));
    BEGIN`);
  readonly #insert = this.#database.prepare('INSERT OR IGNORE INTO parts VALUES (?, ?, ?, ?, ?)');
  readonly #addTo = this.#database.prepare(
    'UPDATE parts SET amount = amount + ?, rows = rows + ? WHERE user = ? AND asset = ? AND day = ?',
  );
  #hasDays = false;

  constructor(readonly target: { rules: Rules; pools: ReadonlyMap<string, Source>; today: EpochDay }) {}

  /** False if the user has a part of that asset and last day already. `rows` is 0 for a bad row. */
  add(part: Part, addsUp: boolean): boolean {
    this.#hasDays ||= part[4] !== NO_DAY;
    const isNew = writingTemporarily(() => this.#insert.run(part)).changes > 0;
    if (!isNew && addsUp) this.#addTo.run(part);
    return isNew;
  }

  /** Removes the balances that have an unread row or too many last days, and counts their other rows as bad. */
  dropBroken(): void {
    const broken = `FROM parts GROUP BY user, asset
      HAVING MIN(day) = ${UNREAD} OR SUM(amount > 0 AND day >= ${this.target.today} AND day < ${NO_DAY}) > ${limits.lotsPerUser}`;
    const select = this.#database.prepare<[], Part>(`SELECT 0, SUM(rows), user, asset, MIN(day) ${broken}`);
    for (const [, rows, user, asset, day] of select.raw().iterate()) {
      if (rows === 0) continue;
      const cause = day === UNREAD ? 'one of its rows is bad' : `it has over ${limits.lotsPerUser} last days`;
      const problem = `a balance is opened whole, and ${asset} cannot be, because ${cause}.`;
      this.leftOut.addBad(`user ${quote(user)}`, problem, rows);
    }
    this.#database.exec(`DELETE FROM parts WHERE (user, asset) IN (SELECT user, asset ${broken})`);
  }

  totals(): { asset: string; amount: number; rows: number }[] {
    const select = `SELECT asset, SUM(amount * (day >= ${this.target.today})) amount, SUM(rows) rows FROM parts GROUP BY asset ORDER BY MIN(rowid)`;
    return this.#database.prepare<[], never>(select).all();
  }

  /** Without last days, in the order of the file. A page ends once it has `size` parts. */
  *pages(size: number): Generator<HeldBalance[]> {
    const select = this.#database.prepare<[], Part>(
      `SELECT * FROM parts ORDER BY ${this.#hasDays ? 'user, asset, day' : 'rowid'}`,
    );
    let [page, held] = [[] as HeldBalance[], 0];
    for (const [amount, rows, user, asset, day] of select.raw().iterate()) {
      let balance = page.at(-1);
      if (balance?.user !== user || balance.asset !== asset) {
        if (held >= size) {
          yield page;
          [page, held] = [[], 0];
        }
        balance = { user, asset, rows: 0, parts: [], allParts: [] };
        page.push(balance);
      }
      const part: OpeningPart = [amount, day === NO_DAY ? null : (day as EpochDay)];
      balance.rows += rows;
      balance.allParts.push(part);
      if (amount > 0 && day >= this.target.today) balance.parts.push(part);
      held++;
    }
    if (held > 0) yield page;
  }

  close(): void {
    this.#database.close();
  }
}
