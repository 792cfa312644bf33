// Copies a whole database into an empty one, which may be of another engine. The target is first marked as an unfinished
// copy, so that nothing opens it, and then gets all rows in one transaction. A copy that is killed leaves the mark and no rows.

import { createHash, type Hash } from 'node:crypto';
import type { VerifyResult } from '../maintenance/results.js';
import { findProblems } from '../maintenance/verify/verify.js';
import { DaybitError, invalid, NothingWritten } from '../plumbing/errors.js';
import type { OnProgress } from '../plumbing/progress.js';
import { readCounters, setCounters } from '../sql/counters.js';
import type { Database, Engine, Queries, Table, Transaction, Value } from '../sql/database.js';
import { migrate } from '../sql/migrations.js';
import { openPrepared } from '../sql/open.js';
import { scanOutbox } from '../sql/outbox.js';
import { readSqlProgress, type SqlProgress } from '../sql/progress.js';
import { tables } from '../sql/tables.js';
import {
  copiedTables,
  emptyTable,
  holdsData,
  insertNow,
  isCopying,
  scanTable,
  setCopying,
} from '../sql/whole-tables.js';
import { Store } from '../store/store.js';
import type { CopyResult } from './api.js';
import { Partitioner } from './copy-partitions.js';

function addTo(checksum: Hash, rows: Value[][]): void {
  for (const row of rows)
    checksum.update(JSON.stringify(row.map((value) => (Buffer.isBuffer(value) ? [value.toString('base64')] : value))));
}

/** The outboxes of the source's partitions go into the target's shared one. */
async function* pagesOf(from: Queries, engine: Engine, table: Table): AsyncGenerator<Value[][]> {
  if (table !== tables.outbox) return yield* scanTable(from, engine, table);
  for await (const rows of scanOutbox(from)) yield rows.map(({ effects }) => [effects.length, effects]);
}

async function copyTable(
  pages: AsyncIterable<Value[][]>,
  target: Database,
  { to, partitioner }: { to: Transaction; partitioner: Partitioner | undefined },
  table: Table,
): Promise<void> {
  emptyTable(to, table);
  // Packs are made anew for each partition. Their bytes change, so only the `verify` that follows can check them.
  if (partitioner && table === tables.ledgerPacks) return partitioner.insertPacks(pages);
  const [sent, stored] = [createHash('sha256'), createHash('sha256')];
  for await (const page of pages) {
    addTo(sent, page);
    await (partitioner ? partitioner.insert(table, page) : insertNow(to, table, page));
  }
  for await (const page of scanTable(to, target.engine, table)) addTo(stored, page);
  if (sent.digest('hex') !== stored.digest('hex')) {
    const advice = 'Nothing was copied. Check that the database stores text as UTF-8.';
    throw new DaybitError('damaged', `${table.name} reads back differently from ${target.address}. ${advice}`);
  }
}

async function refuseData(tx: Queries, { address }: Database): Promise<void> {
  if (await holdsData(tx))
    throw invalid(`${address} already holds data of Daybit. Nothing was copied. Give an empty database.`);
}

async function copyRows(source: Database, target: Database, onProgress?: OnProgress): Promise<CopyResult['rows']> {
  await target.migration(async (tx) => {
    await refuseData(tx, target);
    setCopying(tx, true);
  });

  const rows: CopyResult['rows'] = {};
  let done = 0;
  async function* counted(from: Queries, table: Table): AsyncGenerator<Value[][]> {
    const before = done;
    for await (const page of pagesOf(from, source.engine, table)) {
      yield page;
      done += page.length;
      onProgress?.(done, null);
    }
    rows[table.name] = done - before;
  }

  // The snapshot ends inside the target's transaction, so that nothing is committed if it fails as it ends.
  await target.migration(async (to) => {
    // Another copy may have finished since the first check.
    await refuseData(to, target);
    await source.longSnapshot(async (from) => {
      const { slots } = await readCounters(from);
      const partitioner = to.inPartition && new Partitioner(to, slots);
      for (const table of copiedTables) await copyTable(counted(from, table), target, { to, partitioner }, table);
    });
    // Generation 0 means that no Redis is trusted. None has the copy's data.
    setCounters(to, { generation: 0 });
    setCopying(to, false);
  });
  return rows;
}

export async function copyTo(store: Store, database: string, onProgress?: OnProgress): Promise<CopyResult> {
  await store.sync.flush();
  const target = await openPrepared(database, async (db) => {
    if (!(await isCopying(db, db.engine))) await migrate(db, { mayUpgrade: false });
  });
  const { sqlProgress } = store.sync;
  const rows = await copyRows(store.db, target, onProgress).finally(() => target.close());

  const check = async (): Promise<[VerifyResult, SqlProgress]> => {
    const copy = await Store.open({ database, redisPrefix: 'daybit', nowMs: store.nowMs, onError: store.onError });
    return [await findProblems(copy, { onProgress }).finally(() => copy.close()), await readSqlProgress(store.db)];
  };
  const [verified, now] = await check().catch((error) => {
    if (!(error instanceof DaybitError)) throw error;
    const cause = error instanceof NothingWritten ? error.messageWith() : error.message;
    throw new DaybitError(
      error.code,
      `The rows were copied, but not checked: run \`daybit verify\` on the copy. ${cause}`,
    );
  });
  const sourceChanged = (['tick', 'newest', 'slots', 'config'] as const).some(
    (name) => now[name] !== sqlProgress[name],
  );
  return { to: target.address, rows, verified, sourceChanged };
}
