// Citus parses and plans an insert twice, value by value, which is half of what a check-in costs a worker. So a
// transaction that holds its partition in place, on the worker that has it, inserts straight into the shards' own tables.
import { type Queries, sql, type Table } from '../database.js';
import { partitionTables, withPartitionKey } from '../partition-tables.js';
import { tables } from '../tables.js';
import { PARTITION_KEYS } from './schema.js';

/** The tables that nearly every write inserts into. */
const BUSY_TABLES = [tables.users, tables.members, tables.ledger, partitionTables.outbox];

/** The ids of one partition's shards, by the name of their table. */
export type ShardIds = Partial<Record<string, number>>;

/**
 * Allows the transaction to insert into the shards, and gives their ids. It gives none unless this server has the partition,
 * and Citus runs the transaction's other statements in this same session. Call it only once the partition is held in
 * place: a move leaves the old shards behind for a while, and a write to them would be lost.
 */
export async function openLocalShards(worker: Queries, partition: number): Promise<ShardIds> {
  const idOf = ({ name }: Table): string =>
    `get_shard_id_for_distribution_column('${name}', ${PARTITION_KEYS[partition]})`;
  const [ids = {}] = await worker.all<ShardIds>(
    sql([
      `SELECT ${BUSY_TABLES.map((table) => `${idOf(table)} AS ${table.name}`)},
        set_config('citus.enable_manual_changes_to_shards', 'on', true)
      FROM pg_dist_placement WHERE shardid = (SELECT ${idOf(partitionTables.partitions)}) AND shardstate = 1
        AND groupid = (SELECT groupid FROM pg_dist_local_group) AND current_setting('citus.enable_local_execution')::boolean`,
    ]),
  );
  return ids;
}

/** The shard of a table where its id is known, and otherwise the distributed table. */
export function tableToInsertInto(table: Table, shardIds: ShardIds): Table {
  const [distributed, id] = [withPartitionKey(table), shardIds[table.name]];
  return id === undefined ? distributed : { ...distributed, name: `${table.name}_${id}`, isDistributed: false };
}
