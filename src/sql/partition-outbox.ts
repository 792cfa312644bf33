// Each partition has its own outbox. A sequence would not keep its order when the partition moves, so a row's id is the
// time, or one more than the highest id if that is more. Rows of different users can then share an id.
import { chunksByWeight } from '../plumbing/collections.js';
import { type Database, IN_PARTITION, type Queries, type Transaction, userSql } from './database.js';
import { partitionTables } from './partition-tables.js';
import { askEveryServer, type Unreachable } from './partitions.js';

const { outbox } = partitionTables;

const PAGE_ROWS = 1000;
const PAGE_BYTES = 250_000;

export interface OutboxRow {
  id: number;
  effects: Buffer;
  /** Set if it comes from a partition's outbox. */
  partition?: number;
}

export interface OutboxPage {
  rows: OutboxRow[];
  /** The id up to which no row is left. Infinity after the last page. */
  emptyUpTo: number;
}

/** The users' rows must be locked, so that this row gets a higher id than their earlier ones. */
export async function insertIntoPartition(tx: Transaction, transactionId: string, effects: Buffer): Promise<void> {
  const [last] = await tx.all<{ id: number }>(userSql`SELECT id FROM ${outbox}
    WHERE ${IN_PARTITION} ORDER BY id DESC LIMIT 1`);
  tx.insert(outbox, [[Math.max(Date.now() * 1000, (last?.id ?? 0) + 1), transactionId, effects.length, effects]]);
}

/** Where a bounded page of the oldest rows after an id ends. Null if there are none. */
async function pageAfter(queries: Queries, after: number): Promise<{ lastId: number; isLast: boolean } | null> {
  const sizes = await queries.all<{ id: number; bytes: number }>(userSql`SELECT id, bytes FROM ${outbox}
    WHERE ${IN_PARTITION} AND id > ${after} ORDER BY id LIMIT ${PAGE_ROWS}`);
  const [page = []] = chunksByWeight(sizes, PAGE_BYTES, ({ bytes }) => bytes);
  const last = page.at(-1);
  return last ? { lastId: last.id, isLast: page.length === sizes.length && sizes.length < PAGE_ROWS } : null;
}

/** All of a partition's rows, oldest first. */
export async function* scanPartition(queries: Queries): AsyncGenerator<OutboxRow[]> {
  for (let [after, page] = [0, await pageAfter(queries, 0)]; page; page = await pageAfter(queries, after)) {
    yield await queries.all(userSql`SELECT id, effects FROM ${outbox}
      WHERE ${IN_PARTITION} AND id > ${after} AND id <= ${page.lastId} ORDER BY id`);
    after = page.lastId;
  }
}

/**
 * Deletes a page of a partition's oldest rows, and gives those that it deleted. A plain read could give the last fold's
 * rows again, since that fold's commit can reach this server after it has unlocked the tick.
 */
export async function takeFromPartition(tx: Transaction): Promise<OutboxPage> {
  const page = await pageAfter(tx, 0);
  if (!page) return { rows: [], emptyUpTo: Infinity };
  const rows = await tx.all<OutboxRow>(userSql`DELETE FROM ${outbox}
    WHERE ${IN_PARTITION} AND id <= ${page.lastId} RETURNING id, effects`);
  for (const row of rows) row.partition = tx.partition;
  return { rows: rows.sort((a, b) => a.id - b.id), emptyUpTo: page.isLast ? Infinity : page.lastId };
}

interface Waiting {
  partition: number;
  oldest: number;
  newest: number;
}

export interface PartitionOutboxes {
  /** The partitions in which rows wait. */
  waiting: Waiting[];
  unreachable: Unreachable[];
}

export async function readPartitionOutboxes(db: Database): Promise<PartitionOutboxes> {
  const { answers, unreachable } = await askEveryServer(db, async (partitions) => {
    const waiting: Waiting[] = [];
    for (const own of partitions) {
      const [ends] = await own.all<{ oldest: number | null; newest: number }>(
        userSql`SELECT MIN(id) AS oldest, MAX(id) AS newest FROM ${outbox} WHERE ${IN_PARTITION}`,
      );
      if (ends?.oldest) waiting.push({ partition: own.partition as number, oldest: ends.oldest, newest: ends.newest });
    }
    return waiting;
  });
  return { waiting: answers.flat(), unreachable };
}
