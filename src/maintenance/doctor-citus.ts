// What Daybit needs of the nodes of Citus.
import { groupBy } from '../plumbing/collections.js';
import { messageOf } from '../plumbing/errors.js';
import { CitusDatabase } from '../sql/citus/database.js';
import { readRecoveryMs, readWorkers } from '../sql/citus/facts.js';
import { hasCitus } from '../sql/citus/schema.js';
import { addressOf, type Worker } from '../sql/citus/workers.js';
import type { Database } from '../sql/database.js';
import { PARTITIONS } from '../sql/partitions.js';
import { readPartitionSettings } from '../sql/server-facts.js';
import { judge } from './diagnosis.js';
import type { Diagnosis } from './results.js';

const LONGEST_RECOVERY_MS = 10_000;

async function examineWorker(db: CitusDatabase, worker: Worker, partitions: number[]): Promise<Diagnosis[]> {
  const [check, partition] = [`Worker ${worker.address}`, partitions[0] as number];
  await worker.check(partition);
  const settings = await readPartitionSettings(db.inPartition(partition)).catch(messageOf);
  if (typeof settings === 'string')
    return [
      judge(check, false, settings, "Start it, or promote its standby. Its users' calls fail meanwhile.", 'failure'),
    ];
  const { fsync, walLevel } = settings;
  return [
    judge(
      check,
      !worker.detour,
      worker.detour
        ? `reached only through the coordinator. ${messageOf(worker.detour)}`
        : `holds ${partitions.length} of ${PARTITIONS.length} partitions`,
      "Let this machine connect to it with the coordinator's role and password. Until then the coordinator limits the speed.",
    ),
    judge(
      `${check} durability`,
      fsync === 'on',
      `fsync is ${fsync}`,
      'Set it to on, or a crash can lose acknowledged check-ins.',
      'failure',
    ),
    judge(
      `${check} moves`,
      walLevel === 'logical',
      `wal_level is ${walLevel}`,
      'Set it to logical, or moving a shard away stops its writes for as long as the copy takes.',
    ),
  ];
}

async function examineCluster(db: CitusDatabase): Promise<Diagnosis[]> {
  const [nodes, recoveryMs] = await Promise.all([readWorkers(db), readRecoveryMs(db), db.workers.refresh()]);
  const held = groupBy(PARTITIONS, (partition) => db.workers.of(partition));
  const counts = nodes.map(
    (node) => PARTITIONS.filter((partition) => db.serverOf(partition) === addressOf(node)).length,
  );
  const ofWorkers = await Promise.all([...held].map(([worker, partitions]) => examineWorker(db, worker, partitions)));
  return [
    judge(
      'Citus balance',
      nodes.length > 0 && Math.max(...counts) <= Math.ceil(PARTITIONS.length / nodes.length),
      nodes.length > 0 ? `the workers hold ${counts.join(', ')} partitions` : 'there is no worker',
      'Add workers and spread the shards over them, as docs/citus.md shows.',
    ),
    judge(
      'Citus recovery',
      recoveryMs > 0 && recoveryMs <= LONGEST_RECOVERY_MS,
      `citus.recover_2pc_interval is ${recoveryMs} ms`,
      "Set it to 2s on the coordinator. After a worker's crash, boards and reports can stand still for that long.",
    ),
    ...ofWorkers.flat(),
  ];
}

/** For a PostgreSQL database. Nothing, unless it has the extension. */
export async function examineCitus(db: Database): Promise<Diagnosis[]> {
  if (db instanceof CitusDatabase) return examineCluster(db);
  if (!(await hasCitus(db))) return [];
  const cure = 'To spread them, `daybit copy` them into a new database that has the extension. See docs/citus.md.';
  return [judge('Citus', false, "Daybit's tables are older than the extension, and are all on the coordinator", cure)];
}
