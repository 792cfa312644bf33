// The tables of a partitioned database, where each table that holds users' rows has one more column, `partition_key`.
import type { Queries, Table } from './database.js';
import { hasTable } from './has-table.js';
import { tables } from './tables.js';

/** The tables that only such a database has. */
export const partitionTables = {
  partitions: { name: 'daybit_partitions', columns: { number: 'int' }, key: ['number'] },
  outbox: {
    name: 'daybit_partition_outbox',
    columns: { id: 'bigint', transaction_id: 'name', bytes: 'int', effects: 'bytes' },
    key: ['id', 'transaction_id'],
  },
} satisfies Record<string, Table>;

/** The tables to which the files in migrations/partitioned/ give a `partition_key`. */
export const partitionedTables: readonly Table[] = [
  partitionTables.partitions,
  partitionTables.outbox,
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
  tables.memos,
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
export function hasPartitions(queries: Queries): Promise<boolean> {
  return hasTable(queries, 'postgres', partitionTables.partitions);
}
