// What each process reads once a second, to see whether a fold is due and whether Redis has kept up.

import { type Counters, readCountersWithBacklog } from './counters.js';
import type { Database } from './database.js';
import { type PartitionOutboxes, readPartitionOutboxes } from './partition-outbox.js';

export interface SqlProgress extends Counters, PartitionOutboxes {
  /** The lowest and the highest id in any outbox. */
  oldest: number | null;
  newest: number | null;
  /** How many background sweeps have not finished. */
  sweeps: number;
}

/** The partitions are read first, so that the tick counts every fold that has emptied one. */
export async function readSqlProgress(db: Database): Promise<SqlProgress> {
  const partitions = await readPartitionOutboxes(db);
  const shared = await readCountersWithBacklog(db);
  const ids = [shared, ...partitions.waiting].flatMap(({ oldest, newest }) => [oldest ?? [], newest ?? []].flat());
  return { ...shared, ...partitions, ...(ids.length > 0 && { oldest: Math.min(...ids), newest: Math.max(...ids) }) };
}
