// Each partition has its own outbox. A sequence would not keep its order when the partition moves, so a row's id is the
// time, or one more than the highest id if that is more. Rows of different users can then share an id.
import { chunksByWeight, groupBy } from '../../plumbing/collections.js';
import { DaybitError } from '../../plumbing/errors.js';
import { withDeadline } from '../../plumbing/waiting.js';
import { type Database, type Queries, sql, type Transaction } from '../database.js';
import { forPartition, PARTITIONS } from '../partitions.js';
import { CONNECT_MS } from '../server.js';
import { citusTables } from './schema.js';

const PAGE_ROWS = 1000;
const PAGE_BYTES = 250_000;

export interface PartitionRow {
  id: number;
  effects: Buffer;
}

/** The users' rows must be locked, so that the row comes after their earlier ones. */
export async function insertIntoPartition(tx: Transaction, transactionId: string, effects: Buffer): Promise<void> {
  const [last] = await tx.all<{ id: number }>(
    sql`SELECT id FROM daybit_partition_outbox WHERE id > 0 ORDER BY id DESC LIMIT 1`,
  );
  tx.insert(citusTables.outbox, [
    [Math.max(Date.now() * 1000, (last?.id ?? 0) + 1), transactionId, effects.length, effects],
  ]);
}

/** Where a bounded page of the oldest rows after an id ends. Null if there are none. */
async function pageAfter(queries: Queries, after: number): Promise<{ lastId: number; isLast: boolean } | null> {
  const sizes = await queries.all<{ id: number; bytes: number }>(
    sql`SELECT id, bytes FROM daybit_partition_outbox WHERE id > ${after} ORDER BY id LIMIT ${PAGE_ROWS}`,
  );
  const [page = []] = chunksByWeight(sizes, PAGE_BYTES, ({ bytes }) => bytes);
  const last = page.at(-1);
  return last ? { lastId: last.id, isLast: page.length === sizes.length && sizes.length < PAGE_ROWS } : null;
}

/** All of a partition's rows, oldest first. */
export async function* scanPartition(queries: Queries): AsyncGenerator<PartitionRow[]> {
  for (let [after, page] = [0, await pageAfter(queries, 0)]; page; page = await pageAfter(queries, after)) {
    yield await queries.all(sql`SELECT id, effects FROM daybit_partition_outbox
      WHERE id > ${after} AND id <= ${page.lastId} ORDER BY id`);
    after = page.lastId;
  }
}

/**
 * Deletes a page of a partition's oldest rows, and gives them with the id up to which it is then empty. The last fold's
 * commit reaches a worker after it has freed the tick, so a plain read could see that fold's rows again.
 */
export async function takeFromPartition(tx: Transaction): Promise<{ rows: PartitionRow[]; emptyUpTo: number }> {
  const page = await pageAfter(tx, 0);
  if (!page) return { rows: [], emptyUpTo: Infinity };
  const rows = await tx.all<PartitionRow>(
    sql`DELETE FROM daybit_partition_outbox WHERE id <= ${page.lastId} RETURNING id, effects`,
  );
  return { rows: rows.sort((a, b) => a.id - b.id), emptyUpTo: page.isLast ? Infinity : page.lastId };
}

export interface PartitionOutboxes {
  /** The partitions in which rows wait. */
  waiting: { partition: number; oldest: number; newest: number }[];
  /** The workers that did not answer. */
  unreachable: { address: string; error: unknown }[];
}

/** Asks the workers side by side, on one connection each. */
export async function readPartitionOutboxes(db: Database): Promise<PartitionOutboxes> {
  const found: PartitionOutboxes = { waiting: [], unreachable: [] };
  if (!db.serverOf) return found;
  const askWorker = async (partitions: number[]): Promise<PartitionOutboxes['waiting']> => {
    const waiting: PartitionOutboxes['waiting'] = [];
    for (const partition of partitions) {
      const [ends] = await forPartition(db, partition).all<{ oldest: number | null; newest: number }>(
        sql`SELECT MIN(id) AS oldest, MAX(id) AS newest FROM daybit_partition_outbox WHERE id > 0`,
      );
      if (ends?.oldest) waiting.push({ partition, oldest: ends.oldest, newest: ends.newest });
    }
    return waiting;
  };
  const asked = [...groupBy(PARTITIONS, db.serverOf)].map(([address, partitions]) => {
    const late = (): Error =>
      new DaybitError('unavailable', `The worker at ${address} gave no reply in ${CONNECT_MS / 1000} s.`);
    return withDeadline(askWorker(partitions), CONNECT_MS, late).then(
      (waiting) => found.waiting.push(...waiting),
      (error) => found.unreachable.push({ address, error }),
    );
  });
  await Promise.all(asked);
  return found;
}

/** Call it before taking locks for work on all users, or healthy workers' users would wait with it for a silent one. */
export async function requireEveryWorker(db: Database): Promise<void> {
  const { unreachable } = await readPartitionOutboxes(db);
  if (unreachable[0]) throw unreachable[0].error;
}
