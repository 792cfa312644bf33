// Runs Daybit's partitioned path on one plain PostgreSQL server, so that it is tested where Citus is not installed.
//
// Nothing in src/ knows of this. A test's database gets the partitioned tables, and stand-ins for the few views of Citus
// that Daybit reads. Daybit then works as it does on Citus. This cannot show what takes several servers: two-phase
// commits, moves, the failure of a worker, and inserts straight into shards.
import { expect } from 'vitest';
import { PartitionDatabase } from '../../src/sql/citus/partition.js';
import { PartitionedTransaction } from '../../src/sql/citus/transaction.js';
import { isOnUserRows, textOf } from '../../src/sql/database.js';
import { statementsBetween } from '../../src/sql/migration-files.js';
import { partitionedTables } from '../../src/sql/partition-tables.js';
import { sqlCommand } from './servers.js';

/** Two workers with half of the partitions each. Both are this server, under two names. */
const standIns = (port) => `
  CREATE FUNCTION get_shard_id_for_distribution_column(text, int) RETURNS int LANGUAGE sql AS 'SELECT 0';
  CREATE VIEW pg_dist_local_group AS SELECT 0 AS groupid;
  CREATE VIEW pg_dist_node AS
    SELECT nodeid, nodeid AS groupid, nodename, ${port} AS nodeport, 'primary' AS noderole, true AS shouldhaveshards
    FROM (VALUES (1, '127.0.0.1'), (2, 'localhost')) AS nodes (nodeid, nodename);
  CREATE VIEW pg_dist_shard AS
    SELECT *, to_regclass('daybit_partitions') AS logicalrelid
    FROM (VALUES (1, -2147483648, -1), (2, 0, 2147483647)) AS shards (shardid, shardminvalue, shardmaxvalue);
  CREATE VIEW pg_dist_placement AS SELECT shardid, shardid AS groupid, 1 AS shardstate FROM pg_dist_shard`;

/** For an empty database. */
export async function addPartitions(database) {
  await sqlCommand(database, statementsBetween(['postgres', 'partitioned'], 0).join(';'));
  return addStandIns(database);
}

export async function addStandIns(database) {
  const { port, pathname } = new URL(database);
  await sqlCommand(database, standIns(port));
  await sqlCommand(database, `ALTER DATABASE ${pathname.slice(1)} SET citus.enable_local_execution = off`);
  return database;
}

const partitionedNames = new Set(partitionedTables.map(({ name }) => name));
/** They are noted, not thrown, because background work would swallow an error. */
const strayStatements = new Set();

/**
 * One server answers any statement, also one that Citus would send to a server without its tables. So whatever runs in a
 * partition is checked here: a statement names its partition if, and only if, its tables are partitioned.
 */
function checkStatements(prototype, methods) {
  for (const method of methods) {
    const original = prototype[method];
    prototype[method] = function (statement) {
      const text = textOf(statement, () => '?');
      const named = [...text.matchAll(/(?:FROM|JOIN|UPDATE)\s+(daybit_\w+)/g)].map(([, name]) => name);
      if (this.partition !== undefined && named.some((name) => partitionedNames.has(name) !== isOnUserRows(statement)))
        strayStatements.add(text);
      return original.call(this, statement);
    };
  }
}

checkStatements(PartitionDatabase.prototype, ['all']);
checkStatements(PartitionedTransaction.prototype, ['all', 'lock', 'lockFree', 'run']);

/** Selects the tables that have a row in another partition than its user's. */
const MISPLACED = partitionedTables
  .filter(({ columns }) => 'slot' in columns)
  .map(
    ({ name }) => `SELECT '${name}' AS name FROM ${name} t JOIN daybit_users u USING (slot)
      JOIN daybit_partitions p ON p.partition_key = t.partition_key WHERE to_hex(p.number) <> left(md5(u.user_id), 1)`,
  )
  .join(' UNION ');

/** For the end of a test. */
export async function expectPartitionsKept(database) {
  const strays = [...strayStatements];
  strayStatements.clear();
  expect(strays, 'statements that do not name their partition').toEqual([]);
  expect(await sqlCommand(database, MISPLACED), 'tables with rows in a wrong partition').toEqual([]);
}
