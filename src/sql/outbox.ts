// The changes that are waiting to be folded. Row 8 can commit before row 7, so a reader that remembered "done up to 8"
// would lose 7: rows are deleted when they are done instead. One user's rows are in order, because each gets its id
// while that user's row is locked.
import { chunksByWeight, chunksOf } from '../plumbing/collections.js';
import { LIST_SIZE, type Queries, sql, type Transaction } from './database.js';
import { inParts } from './lists.js';
import { tables } from './tables.js';

export interface OutboxRow {
  id: number;
  effects: Buffer;
}

const PAGE_ROWS = 5000;
const PAGE_BYTES = 2_000_000;

export function insertEffects(tx: Transaction, effects: Buffer): void {
  tx.insert(tables.outbox, [[effects.length, effects]]);
}

/** A bounded page of the oldest rows after an id, and whether it is the last. */
export async function readOutbox(queries: Queries, after = 0): Promise<{ rows: OutboxRow[]; isLast: boolean }> {
  const sizes = await queries.all<{ id: number; bytes: number }>(
    sql`SELECT id, bytes FROM daybit_outbox WHERE id > ${after} ORDER BY id LIMIT ${PAGE_ROWS}`,
  );
  const ids = chunksByWeight(sizes, PAGE_BYTES, ({ bytes }) => bytes)[0]?.map(({ id }) => id) ?? [];
  const rows = await inParts(ids, (part) =>
    queries.all<OutboxRow>(sql`SELECT id, effects FROM daybit_outbox WHERE id IN ${part} ORDER BY id`),
  );
  return { rows, isLast: ids.length === sizes.length && sizes.length < PAGE_ROWS };
}

export function deleteFromOutbox(tx: Transaction, rows: readonly OutboxRow[]): void {
  for (const part of chunksOf(rows, LIST_SIZE))
    tx.run(sql`DELETE FROM daybit_outbox WHERE id IN ${part.map(({ id }) => id)}`);
}

export async function countOutbox(queries: Queries): Promise<number> {
  const [row] = await queries.all<{ count: number }>(sql`SELECT COUNT(*) AS count FROM daybit_outbox`);
  return row?.count ?? 0;
}
