// A transaction of the coordinator that waits for a frozen worker keeps its locks, such as the tick, until that worker
// wakes: no timeout covers its commit or its rollback. So Daybit stops those of its own that their process has given up.
import { type Queries, sql } from '../database.js';
import { IDLE_SECONDS } from '../server.js';
import { WRITES_LOCK } from './settings.js';

/**
 * Cancels them, and gives the application names under which they are signed in to the workers.
 *
 * That is safe, since Citus heeds a cancel only until it has decided to commit. It must be repeated, because the rollback
 * can wait for the same worker. Ending the session instead would free nothing.
 *
 * An application name holds a number for the node plus the process's id. The node's number is taken from this session's
 * own name, because `citus_coordinator_nodeid` gives another one for a coordinator that is not listed among the nodes.
 */
export async function cancelAbandoned(coordinator: Queries): Promise<string[]> {
  const cancelled = await coordinator.all<{ name: string }>(sql`SELECT pg_cancel_backend(pid),
      'citus_internal gpid=' || (citus_backend_gpid() - pg_backend_pid() + pid) AS name
    FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND state = 'active'
      AND query_start < now() - make_interval(secs => ${IDLE_SECONDS})
      AND pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND ((classid::bigint << 32) | objid::bigint) = ${WRITES_LOCK})`);
  return cancelled.map(({ name }) => name);
}

/**
 * Undoes their parts on a healthy worker. The coordinator would roll those back only after the frozen worker has answered,
 * and no cancel ends that wait. A part that is prepared to commit belongs to no session, and is left to Citus.
 */
export async function undoAbandoned(worker: Queries, names: string[]): Promise<void> {
  await worker.all(sql`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND state = 'idle in transaction' AND application_name IN ${names}`);
}
