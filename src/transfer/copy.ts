// The rows go over in one transaction of the target, which is marked beforehand so that nothing opens it meanwhile. A
// copy that is killed leaves the mark and no rows.
import { createHash, type Hash } from 'node:crypto';
import { functionField, parse, strict } from '../input/fields.js';
import { findProblems } from '../maintenance/verify.js';
import { DaybitError, invalid } from '../plumbing/errors.js';
import type { OnProgress } from '../plumbing/progress.js';
import { type Pulse, readPulse, setCounters } from '../sql/counters.js';
import type { Database, Queries, Value } from '../sql/database.js';
import { migrate } from '../sql/migrations.js';
import { openDatabase } from '../sql/open.js';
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

const copyOptions = strict({ onProgress: functionField<OnProgress>().optional() });

function addTo(checksum: Hash, rows: Value[][]): void {
  const plain = rows.map((row) => row.map((value) => (Buffer.isBuffer(value) ? [value.toString('base64')] : value)));
  checksum.update(JSON.stringify(plain));
}

async function refuseData(tx: Queries, { address }: Database): Promise<void> {
  if (await holdsData(tx))
    throw invalid(`${address} already holds data of Daybit. Nothing was copied. Give an empty database.`);
}

async function copyRows(
  source: Database,
  target: Database,
  onProgress?: OnProgress,
): Promise<Pick<CopyResult, 'rows'> & { pulse: Pulse }> {
  if (!(await isCopying(target, target.engine))) await migrate(target);
  await target.migration(async (tx) => {
    await refuseData(tx, target);
    setCopying(tx, true);
  });

  return source.longSnapshot(async (from) => {
    const rows: CopyResult['rows'] = {};
    const pulse = await readPulse(from);
    await target.migration(async (to) => {
      // Another copy may have finished since the first check.
      await refuseData(to, target);
      let done = 0;
      for (const table of copiedTables) {
        const [sent, stored, before] = [createHash('sha256'), createHash('sha256'), done];
        emptyTable(to, table);
        for await (const page of scanTable(from, source.engine, table)) {
          addTo(sent, page);
          await insertNow(to, table, page);
          done += page.length;
          onProgress?.(done, null);
        }
        for await (const page of scanTable(to, target.engine, table)) addTo(stored, page);
        if (sent.digest('hex') !== stored.digest('hex')) {
          const cure = 'Nothing was copied. Check that the database stores text as UTF-8.';
          throw new DaybitError('damaged', `${table.name} reads back differently from ${target.address}. ${cure}`);
        }
        rows[table.name] = done - before;
      }
      // No Redis has followed the copy, so none may be trusted.
      setCounters(to, { generation: 0 });
      setCopying(to, false);
    });
    return { rows, pulse };
  });
}

export async function copyTo(store: Store, database: string, given: unknown): Promise<CopyResult> {
  const { onProgress } = parse(copyOptions, given, 'options');
  if (typeof database !== 'string' || database === '' || database === ':memory:')
    throw invalid('Give the database to copy into: a SQLite path, a mysql:// URL or a postgres:// URL.');
  await store.upkeep.flush();
  const target = await openDatabase(database);
  const { rows, pulse } = await copyRows(store.db, target, onProgress).finally(() => target.close());

  const copy = await Store.open({ database, redisPrefix: 'daybit', nowMs: store.nowMs, onError: store.onError });
  const verified = await findProblems(copy, { onProgress }).finally(() => copy.close());
  const now = await readPulse(store.db);
  const sourceChanged = (['tick', 'newest', 'slots', 'config'] as const).some((name) => now[name] !== pulse[name]);
  return { to: target.address, rows, verified, sourceChanged };
}
