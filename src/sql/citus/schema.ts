// How the tables lie on Citus. Those that have rows for a user get one more column, by which Citus places them. The
// tables that all users share stay on the coordinator.
import { type Queries, sql, type Table } from '../database.js';
import { createTable, createView, tableExists } from '../ddl.js';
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

/** `partitions` is first, so that moving a partition locks that table first, as every write does. */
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

/** The table as Citus has it. */
export function withPartitionKey({ name, columns, key, wide }: Table): Table {
  return {
    name,
    columns: { ...columns, partition_key: 'int' },
    key: [...key, 'partition_key'],
    wide,
    isDistributed: true,
  };
}

const CALENDAR = `SELECT n.name AS source, c.user_id, c.month, c.bit_log, c.made_up, c.frozen, c.excused FROM (
  SELECT m.source, u.user_id, m.month, m.bit_log, m.made_up, m.frozen, m.excused
  FROM daybit_months m JOIN daybit_users u USING (partition_key, slot)
  UNION ALL
  SELECT source, user_id, month, bit_log, made_up, frozen, excused_mask FROM daybit_members WHERE month > 0
) c JOIN daybit_names n ON n.id = c.source`;

/** Spreads those of some empty tables that have rows for a user. */
export function distribute(empty: readonly Table[]): string[] {
  const addKey = (table: Table): string => `ALTER TABLE ${table.name} ADD COLUMN partition_key INTEGER NOT NULL,
  DROP CONSTRAINT ${table.name}_pkey, ADD PRIMARY KEY (${withPartitionKey(table).key.join(', ')})`;
  const first = citusTables.partitions.name;
  const place = ({ name }: Table): string =>
    name === first ? `shard_count => ${PARTITION_KEYS.length}, colocate_with => 'none'` : `colocate_with => '${first}'`;
  const spread = partitionedTables.filter((table) => empty.includes(table));
  return [
    ...spread.map(addKey),
    ...spread.map((table) => `SELECT create_distributed_table('${table.name}', 'partition_key', ${place(table)})`),
  ];
}

/** Follows the migrations of an empty database. */
export function distribution(): string[] {
  return [
    'DROP VIEW daybit_calendar',
    ...Object.values<Table>(citusTables).flatMap((table) => createTable('postgres', table)),
    // These rows last for a second, which is not worth compressing them.
    'ALTER TABLE daybit_partition_outbox ALTER COLUMN effects SET STORAGE EXTERNAL',
    // Citus can keep a column unique only within a partition.
    'DROP INDEX daybit_users_slot',
    'CREATE INDEX daybit_users_slot ON daybit_users (slot)',
    ...distribute(partitionedTables),
    `INSERT INTO ${citusTables.partitions.name} (number, partition_key) VALUES ${PARTITION_KEYS.map((key, number) => `(${number}, ${key})`).join(', ')}`,
    createView('postgres', 'daybit_calendar', CALENDAR),
  ];
}

/** Of a PostgreSQL database. */
export async function hasCitus(queries: Queries): Promise<boolean> {
  return (await queries.all(sql`SELECT 1 FROM pg_catalog.pg_extension WHERE extname = 'citus'`)).length > 0;
}

/** Of a PostgreSQL database. Tables that were made before it got Citus are not distributed. */
export async function isDistributed(queries: Queries): Promise<boolean> {
  return (await queries.all(sql([tableExists('postgres', citusTables.partitions.name)]))).length > 0;
}
