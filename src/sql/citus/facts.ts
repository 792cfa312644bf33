// What the doctor asks the nodes of Citus.
import { type Queries, sql } from '../database.js';

/** The workers that are meant to hold shards, whether or not they do. */
export function readWorkers(coordinator: Queries): Promise<{ host: string; port: number }[]> {
  return coordinator.all(sql`SELECT nodename AS host, nodeport AS port FROM pg_dist_node
    WHERE noderole = 'primary' AND groupid <> 0 AND shouldhaveshards ORDER BY nodeid`);
}

/** How often the coordinator finishes the commits that a worker missed. -1 is never. */
export async function readRecoveryMs(coordinator: Queries): Promise<number> {
  const [row] = await coordinator.all<{ ms: number }>(
    sql`SELECT setting::int AS ms FROM pg_settings WHERE name = 'citus.recover_2pc_interval'`,
  );
  return row?.ms ?? -1;
}
