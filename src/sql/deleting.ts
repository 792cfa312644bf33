// The rows of a program, an event or a tag that has been deleted.
import type { Slot } from '../formats/slots.js';
import { IN_PARTITION, sql, type Transaction, userSql } from './database.js';
import { tables } from './tables.js';

/** Frees the name, and drops its rows in the small tables. A later program of that name continues its version numbers. */
export function deleteName(tx: Transaction, id: number, wallet: number | null): void {
  tx.run(sql`UPDATE daybit_names
    SET last_name = name, deleted_ms = ${Date.now()},
      last_version = (SELECT MAX(version) FROM daybit_programs WHERE source = ${id})
    WHERE id = ${id} AND kind = 'program'`);
  tx.run(sql`UPDATE daybit_names SET kind = 'deleted', name = '', wallet = ${wallet} WHERE id = ${id}`);
  const small = [
    tables.sweeps,
    tables.programs,
    tables.clockChanges,
    tables.stock,
    tables.books,
    tables.boards,
    tables.scoreTrees,
  ];
  for (const { name } of small) tx.run(sql([`DELETE FROM ${name} WHERE source = `, ''], id));
}

/** Drops what some users have in a source, apart from their ledger entries. */
export function deleteRowsOf(tx: Transaction, id: number, users: readonly string[], slots: readonly Slot[]): void {
  for (const table of [tables.months, tables.carried, tables.receipts, tables.memos])
    tx.run(userSql`DELETE FROM ${table} WHERE ${IN_PARTITION} AND source = ${id} AND slot IN ${slots}`);
  tx.run(userSql`DELETE FROM ${tables.members} WHERE ${IN_PARTITION} AND source = ${id} AND user_id IN ${users}`);
}

export function deleteTagBetween(tx: Transaction, id: number, [first, last]: [Slot, Slot]): void {
  tx.run(userSql`DELETE FROM ${tables.tags}
    WHERE ${IN_PARTITION} AND slot BETWEEN ${first} AND ${last} AND tag = ${id}`);
}

export function deleteShardsThrough(tx: Transaction, id: number, shard: number): void {
  tx.run(sql`DELETE FROM daybit_bitmaps WHERE source = ${id} AND shard <= ${shard}`);
  tx.run(sql`DELETE FROM daybit_unions WHERE source = ${id} AND shard <= ${shard}`);
}
