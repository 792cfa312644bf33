// Without statistics, PostgreSQL can choose to read far more than a query needs.
import { expect, onTestFinished, test } from 'vitest';
import { forgetReasons } from '../../src/sql/audit.js';
import { sql } from '../../src/sql/database.js';
import { walkEntries } from '../../src/sql/ledger.js';
import { readMemos } from '../../src/sql/memos.js';
import { openDatabase } from '../../src/sql/open.js';
import { readReceipts } from '../../src/sql/receipts.js';
import { collect } from '../support/scenario.js';
import { sqlCommand } from '../support/servers.js';
import { createDatabase, onStorages, open, servers } from '../support/storage.js';

const [SOURCE, SLOT, DAY] = [9, 0, 20_000];

onStorages(['postgres'], () => {
  test("one user's entries, memos, keys and reasons are read without everyone else's, or all their others", async () => {
    const database = await createDatabase(servers.postgres);
    await open({ database });
    await sqlCommand(
      database,
      `INSERT INTO daybit_ledger (source, filed_day, slot, version, at_ms, kind, changes)
        SELECT ${SOURCE}, ${DAY}, n, 1, 0, 'grant', '[]' FROM generate_series(${SLOT}, 60000) AS n;
      INSERT INTO daybit_audit (at_ms, action, subject, slot, into_slot)
        SELECT 0, 'user_merged', 'why', n, n + 1 FROM generate_series(${SLOT + 1}, 10000) AS n;
      INSERT INTO daybit_memos SELECT ${SLOT}, ${SOURCE}, n, '1' FROM generate_series(1, 10000) AS n;
      INSERT INTO daybit_receipts SELECT ${SLOT}, ${SOURCE}, n, 1e15, '' FROM generate_series(1, 10000) AS n`,
    );
    const db = await openDatabase(database);
    onTestFinished(() => db.close());
    const pagesFor = (index, read) =>
      db.snapshot(async (tx) => {
        const soFar = async () =>
          (await tx.all(sql`SELECT pg_stat_get_xact_blocks_fetched(${index}::regclass) AS pages`))[0].pages;
        const before = await soFar();
        await read(tx);
        return (await soFar()) - before;
      });

    // The ledger's index has about 300 pages.
    const walk = (tx) => collect(walkEntries(tx, SOURCE, SLOT, { day: DAY, version: 2 }, 1));
    expect(await pagesFor('daybit_ledger_pkey', walk)).toBeLessThan(10);
    expect(await pagesFor('daybit_memos_pkey', (tx) => readMemos(tx, SOURCE, SLOT, ['a', 'b']))).toBeLessThan(10);
    expect(await pagesFor('daybit_receipts_pkey', (tx) => readReceipts(tx, SOURCE, SLOT, ['a', 'b']))).toBeLessThan(10);
    expect(await pagesFor('daybit_audit', (tx) => forgetReasons(tx, SLOT))).toBeLessThan(10);
  });
});
