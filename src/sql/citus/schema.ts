// Citus chooses the worker for a user's row by its `partition_key`. The tables that all users share stay on the coordinator.
import { type Queries, sql } from '../database.js';

/**
 * What `partition_key` holds for each partition. Citus places a row by the hash of that column, and these are the lowest
 * numbers whose hashes fall into the first sixteenth of all hashes, the second, and so on. So each has a shard to itself.
 */
export const PARTITION_KEYS = [1, 24, 10, 5, 4, 16, 0, 3, 52, 28, 6, 13, 2, 41, 9, 11];

/** Of a PostgreSQL database. */
export async function hasCitus(queries: Queries): Promise<boolean> {
  return (await queries.all(sql`SELECT 1 FROM pg_catalog.pg_extension WHERE extname = 'citus'`)).length > 0;
}
