// No timeout of the coordinator covers a COMMIT, so one that waits for a frozen worker would keep its locks, such as the
// tick, until that worker wakes. Cancelling it is safe: Citus heeds that only until it has decided to commit.
import { type Queries, sql } from '../database.js';
import { IDLE_SECONDS } from '../server.js';
import { WRITES_LOCK } from './settings.js';

/**
 * Cancels Daybit's writes that wait for a worker though their process has given up. It must be repeated: the rollback can
 * wait for the same worker, before it has reached the others. Ending the session instead would free nothing.
 */
export async function cancelAbandoned(coordinator: Queries): Promise<void> {
  await coordinator.all(sql`SELECT pg_cancel_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND wait_event_type = 'Extension'
      AND query_start < now() - make_interval(secs => ${IDLE_SECONDS})
      AND pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND ((classid::bigint << 32) | objid::bigint) = ${WRITES_LOCK})`);
}
