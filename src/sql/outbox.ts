// The effects that are waiting to be folded. Row 8 can commit before row 7, so a reader that remembered "done up to 8"
// would lose 7. Rows are deleted when they are done instead. One user's rows are in order, because each gets its id
// while that user's row is locked.
//
// With partitions, a user's effects go to their partition's outbox. The shared outbox has the rest, and is folded first.
import { randomBytes } from 'node:crypto';
import type { Effects } from '../formats/effects.js';
import { chunksByWeight, chunksOf, sum } from '../plumbing/collections.js';
import { IN_PARTITION, LIST_SIZE, type Queries, sql, type Transaction, userSql } from './database.js';
import { inParts } from './lists.js';
import {
  insertIntoPartition,
  type OutboxPage,
  type OutboxRow,
  scanPartition,
  takeFromPartition,
} from './partition-outbox.js';
import { partitionTables } from './partition-tables.js';
import { everyPartition, forPartition, PARTITIONS } from './partitions.js';
import { tables } from './tables.js';

export type { OutboxRow };

const PAGE_ROWS = 5000;
const PAGE_BYTES = 2_000_000;

const processId = randomBytes(6).toString('base64url');
let transactions = 0;

/** It also sets `effects.transactionId`. */
export async function insertEffects(tx: Transaction, effects: Effects): Promise<void> {
  effects.transactionId = `${processId}${(transactions++).toString(36)}`;
  const bytes = effects.encode();
  if (tx.partition === undefined) tx.insert(tables.outbox, [[bytes.length, bytes]]);
  else await insertIntoPartition(tx, effects.transactionId, bytes);
}

/** A bounded page of the shared outbox's oldest rows after an id, and whether it is the last. */
async function readShared(queries: Queries, after = 0): Promise<{ rows: OutboxRow[]; isLast: boolean }> {
  const sizes = await queries.all<{ id: number; bytes: number }>(sql`SELECT id, bytes FROM daybit_outbox
    WHERE id > ${after} ORDER BY id LIMIT ${PAGE_ROWS}`);
  const ids = chunksByWeight(sizes, PAGE_BYTES, ({ bytes }) => bytes)[0]?.map(({ id }) => id) ?? [];
  const rows = await inParts(ids, (part) =>
    queries.all<OutboxRow>(sql`SELECT id, effects FROM daybit_outbox WHERE id IN ${part} ORDER BY id`),
  );
  return { rows, isLast: ids.length === sizes.length && sizes.length < PAGE_ROWS };
}

async function takeShared(tx: Transaction): Promise<OutboxPage> {
  const { rows, isLast } = await readShared(tx);
  for (const part of chunksOf(rows, LIST_SIZE))
    tx.run(sql`DELETE FROM daybit_outbox WHERE id IN ${part.map(({ id }) => id)}`);
  return { rows, emptyUpTo: isLast ? Infinity : (rows.at(-1)?.id ?? 0) };
}

/**
 * Deletes a bounded page of the oldest rows, and gives them in the order in which to apply them. Of the partitions' outboxes
 * it looks only at those that are named.
 */
export async function takeOutboxPage(tx: Transaction, partitions: readonly number[] = PARTITIONS): Promise<OutboxPage> {
  const shared = await takeShared(tx);
  if (!tx.inPartition || shared.emptyUpTo !== Infinity) return shared;

  const pages = await Promise.all(partitions.map((partition) => takeFromPartition(forPartition(tx, partition))));
  // The partitions' rows can use slots whose block came into the shared outbox just now, and that must be applied first.
  for (let isLast = false; !isLast; ) {
    const { rows, emptyUpTo } = await takeShared(tx);
    shared.rows.push(...rows);
    isLast = emptyUpTo === Infinity;
  }
  return {
    rows: [...shared.rows, ...pages.flatMap(({ rows }) => rows)],
    emptyUpTo: Math.min(...pages.map(({ emptyUpTo }) => emptyUpTo)),
  };
}

/** Every row of a snapshot, in an order in which they can be applied. */
export async function* scanOutbox(queries: Queries): AsyncGenerator<OutboxRow[]> {
  let page = await readShared(queries);
  for (; page.rows.length > 0; page = await readShared(queries, page.rows.at(-1)?.id)) yield page.rows;
  if (queries.inPartition) for (const own of everyPartition(queries)) yield* scanPartition(own);
}

export async function countOutbox(queries: Queries): Promise<number> {
  const selects = [sql`SELECT COUNT(*) AS count FROM daybit_outbox`];
  if (queries.inPartition)
    selects.push(userSql`SELECT COUNT(*) AS count FROM ${partitionTables.outbox} WHERE ${IN_PARTITION}`);
  const rows = await Promise.all(selects.map((select) => queries.all<{ count: number }>(select)));
  return sum(rows.flat().map(({ count }) => count));
}
