// A row of the settings with a day after which no pack has an entry. A month's packs are keyed by user, so without it a
// reader of today's or tomorrow's entries would have to search them all, and again for each page. It only ever rises.
import { type EpochDay, NO_END } from '../time/days.js';
import { type Queries, sql, type Transaction } from './database.js';
import { tables } from './tables.js';

const NAME = 'packsEndDay';
const SELECT = sql`SELECT value FROM daybit_settings WHERE name = ${NAME}`;

function dayIn([row]: { value: string }[]): EpochDay {
  return row ? (Number(row.value) as EpochDay) : NO_END;
}

/** Read it after the rows, as one does the packs. It is `NO_END` until the first packer has run. */
export async function readPacksEnd(queries: Queries): Promise<EpochDay> {
  return dayIn(await queries.all(SELECT));
}

/** It changes nothing if another packer came first. */
export function writeFirstPacksEnd(tx: Transaction, day: EpochDay): void {
  tx.insert(tables.settings, [[NAME, String(day)]], 'keep');
}

/** For the transaction that packs entries of that day. Only the first of those takes a lock. */
export async function raisePacksEnd(tx: Transaction, day: EpochDay): Promise<void> {
  if ((await readPacksEnd(tx)) < day && dayIn(await tx.lock(SELECT)) < day)
    tx.insert(tables.settings, [[NAME, String(day)]], ['value']);
}
