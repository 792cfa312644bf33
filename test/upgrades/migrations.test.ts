import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { migrationScript } from '../../src/maintenance/migration-script.js';
import { readCounters } from '../../src/sql/counters.js';
import { LAST_MIGRATION, statementsBetween } from '../../src/sql/migration-files.js';
import { openDatabase } from '../../src/sql/open.js';
import { tables } from '../../src/sql/tables.js';
import { rejectsWith } from '../support/scenario.js';
import { schemaOf } from '../support/schema.js';
import { onStorages, open, query } from '../support/storage.js';
import { migrateOnly, newDatabase, restore } from './restore.js';

test('every engine has one file for each migration, and no folder has a later one', () => {
  const numbersIn = (folder) =>
    readdirSync(new URL(`../../src/sql/migrations/${folder}`, import.meta.url)).map((name) =>
      Number.parseInt(name, 10),
    );
  const all = Array.from({ length: LAST_MIGRATION }, (_, index) => index + 1);
  for (const engine of ['sqlite', 'mysql', 'postgres']) expect(numbersIn(engine), engine).toEqual(all);
  for (const folder of ['partitioned', 'citus'])
    expect(numbersIn(folder), folder).toEqual(all.filter((number) => numbersIn(folder).includes(number)));
});

onStorages(['sqlite', 'mysql+redis', 'postgres+redis', 'partitioned+redis', 'citus+redis'], (storage) => {
  // Format 1 had no partitioned layout.
  const formats = storage.isPartitioned ? [3] : [1, 3];

  test('an upgraded database has the schema of a new one, and the migration that stops older processes', async () => {
    const fresh = await newDatabase(storage);
    await migrateOnly(fresh);
    const expected = await schemaOf(fresh, storage);
    for (const format of formats) {
      const { database } = (await restore(format, storage)).options;
      await migrateOnly(database);
      expect(await schemaOf(database, storage)).toEqual(expected);
      expect(await query(database, 'SELECT MAX(version) AS latest FROM daybit_migrations')).toEqual([
        { latest: LAST_MIGRATION },
      ]);
    }
  });

  test.each(storage.cache ? formats : [])(
    'what the release of format %i left in Redis is read, and is right',
    async (format) => {
      const { options } = await restore(format, storage);
      const generation = () => query(options.database, "SELECT value FROM daybit_counters WHERE name = 'generation'");
      const before = await generation();
      const { NOW } = await import(`./story-${format}.ts`);
      const daybit = await open({ ...options, now: () => NOW });
      expect((await daybit.health()).redis.trusted).toBe(true);
      expect((await daybit.verify()).problems).toEqual([]);
      expect(await generation()).toEqual(before);
    },
  );
});

onStorages(['sqlite', 'mysql+redis', 'postgres'], (storage) => {
  test('tables.ts lists the columns that the migrations make', async () => {
    const options = await storage.fresh();
    await migrateOnly(options.database);
    for (const { name, columns } of Object.values(tables)) {
      const [row] = await query(options.database, `SELECT t.* FROM (SELECT 1 AS one) one LEFT JOIN ${name} t ON 1 = 0`);
      expect(Object.keys(row), name).toEqual(Object.keys(columns));
    }
  });

  test('users see one format 4, and a database with a part of it gets the rest', async () => {
    const database = await newDatabase(storage);
    const runUpTo = async (from, to) => {
      for (const statement of statementsBetween([storage.engine], from, to)) await query(database, statement);
    };
    const refusal = async () => {
      const db = await openDatabase(database);
      return readCounters(db)
        .then(null, ({ message }) => message)
        .finally(() => db.close());
    };
    await runUpTo(0, 3);
    await query(database, "INSERT INTO daybit_counters (name, value) VALUES ('config', 0)");
    expect(await migrationScript(database)).toMatchObject({ from: 3, to: 4 });
    expect(await refusal()).toMatch(/has format 3, and this Daybit needs 4\..*`daybit migrate`/);

    await runUpTo(3, 4);
    const { from, to, statements } = await migrationScript(database);
    expect([from, to, statements.join()]).toEqual([4, 4, expect.stringContaining('daybit_memos')]);
    expect(await refusal()).toMatch(/only a part of format 4\..*`daybit migrate`/);
    await open({ database });
    expect(await migrationScript(database)).toMatchObject({ from: 4, to: 4, statements: [] });
  });

  test('migration 7 follows 6, also where it was killed after its change', async () => {
    const database = await newDatabase(storage);
    // Only MySQL keeps a part of a migration.
    const part = storage.engine === 'mysql' ? statementsBetween(['mysql'], 6, 7).slice(0, -1) : [];
    for (const statement of [...statementsBetween([storage.engine], 0, 6), ...part]) await query(database, statement);
    await migrateOnly(database);
    expect(await query(database, 'SELECT stamp FROM daybit_ledger_packs')).toEqual([]);
    expect(await query(database, 'SELECT version FROM daybit_migrations WHERE version = 7')).toHaveLength(1);
  });

  test('a running process stops writing once a newer Daybit has migrated', async () => {
    const options = await storage.fresh();
    const daybit = await open(options);
    await daybit.program('daily').checkIn('u');
    await query(options.database, 'INSERT INTO daybit_migrations (version) VALUES (99)');
    try {
      await rejectsWith(daybit.program('daily').grant('u', { points: 1 }), 'misconfigured', /migration 99.*Upgrade/);
      await rejectsWith(daybit.programs.put('other', {}), 'misconfigured');
      expect(await daybit.health()).toMatchObject({
        ok: false,
        sql: { error: expect.stringContaining('migration 99') },
      });
    } finally {
      await query(options.database, 'DELETE FROM daybit_migrations WHERE version = 99');
    }
  });
});
