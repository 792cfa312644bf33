import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { openDatabase } from '../../src/sql/open.js';
import { partitionedTables, withPartitionKey } from '../../src/sql/partition-tables.js';
import { copiedTables, emptyTable, scanTable } from '../../src/sql/whole-tables.js';
import { collect } from './scenario.js';
import { temporaryFolder } from './storage.js';

async function copySqlite(from, to) {
  const file = new Sqlite(from);
  await file.backup(to).finally(() => file.close());
}

/** Saves a database, and gives the function that puts it back. On a server that is done row by row. */
export async function backUp(database, { engine, isPartitioned }) {
  if (engine === 'sqlite') {
    const copy = join(temporaryFolder(), 'backup.db');
    await copySqlite(database, copy);
    return () => copySqlite(copy, database);
  }
  const stored = copiedTables.map((table) =>
    isPartitioned && partitionedTables.includes(table) ? withPartitionKey(table) : table,
  );
  const using = async (work) => {
    const db = await openDatabase(database);
    return work(db).finally(() => db.close());
  };
  const saved = await using((db) =>
    Promise.all(stored.map(async (table) => [table, (await collect(scanTable(db, db.engine, table))).flat()])),
  );
  return () =>
    using((db) =>
      db.transaction(async (tx) => {
        for (const [table, rows] of saved) {
          emptyTable(tx, table);
          tx.insert(table, rows);
        }
      }),
    );
}
