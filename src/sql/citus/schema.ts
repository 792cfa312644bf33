// The partitioned layout. A table that holds users' rows has one more column, `partition_key`, by which Citus chooses
// the worker for a row. The tables that all users share stay on the coordinator.
import { type Queries, sql, type Table } from '../database.js';
import { hasTable } from '../has-table.js';
import { tables } from '../tables.js';

/**
 * What `partition_key` holds for each partition. Citus places a row by the hash of that column, and these are the lowest
 * numbers whose hashes fall into the first sixteenth of all hashes, the second, and so on. So each has a shard to itself.
 */
export const PARTITION_KEYS = [1, 24, 10, 5, 4, 16, 0, 3, 52, 28, 6, 13, 2, 41, 9, 11];

export const citusTables = {
  partitions: { name: 'daybit_partitions', columns: { number: 'int' }, key: ['number'] },
  outbox: {
    name: 'daybit_partition_outbox',
    columns: { id: 'bigint', transaction_id: 'name', bytes: 'int', effects: 'bytes' },
    key: ['id', 'transaction_id'],
  },
} satisfies Record<string, Table>;

/** The tables to which the files in migrations/partitioned/ give a `partition_key`. */
export const partitionedTables: readonly Table[] = [
  citusTables.partitions,
  citusTables.outbox,
  tables.users,
  tables.erasures,
  tables.members,
  tables.months,
  tables.ledger,
  tables.ledgerPacks,
  tables.carried,
  tables.expiries,
  tables.streakEnds,
  tables.receipts,
  tables.tags,
  tables.deliveries,
];

/** The table as it is stored in the partitioned layout. */
export function withPartitionKey({ name, columns, key, wide }: Table): Table {
  return {
    name,
    columns: { ...columns, partition_key: 'int' },
    key: [...key, 'partition_key'],
    wide,
    isDistributed: true,
  };
}

/** Of a PostgreSQL database. */
export async function hasCitus(queries: Queries): Promise<boolean> {
  return (await queries.all(sql`SELECT 1 FROM pg_catalog.pg_extension WHERE extname = 'citus'`)).length > 0;
}

/** Of a PostgreSQL database. Tables that were made before it got Citus are not distributed. */
export function isDistributed(queries: Queries): Promise<boolean> {
  return hasTable(queries, 'postgres', citusTables.partitions);
}
