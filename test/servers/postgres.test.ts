import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { migrationScript } from '../../src/maintenance/migration-script.js';
import { readForeignTable } from '../../src/sql/foreign.js';
import { statementsBetween } from '../../src/sql/migration-files.js';
import { has } from '../faults/rig.js';
import { rejectsWith } from '../support/scenario.js';
import { sqlCommand } from '../support/servers.js';
import { connectPostgres, createDatabase, open, servers, uniqueName } from '../support/storage.js';
import { openWithProgram } from './daybit.js';

async function schemasWithTables(database) {
  const select = "SELECT DISTINCT schemaname FROM pg_tables WHERE tablename LIKE 'daybit%' ORDER BY 1";
  return (await sqlCommand(database, select)).map(({ schemaname }) => schemaname);
}

describe.skipIf(!has('postgres'))('PostgreSQL', () => {
  test('?schema= keeps installations apart, also from one in the default schema', async () => {
    const database = await createDatabase(servers.postgres);
    const urls = [database, `${database}?schema=one`, `${database}?schema=${encodeURIComponent(`Two"'s`)}`];
    for (const [index, url] of urls.entries()) {
      const daybit = await openWithProgram({ database: url });
      expect((await daybit.health()).users).toBe(0);
      await daybit.program('p').checkIn(`u${index}`);
      expect((await daybit.doctor()).filter(({ status }) => status !== 'ok')).toEqual([]);
    }
    expect(await schemasWithTables(database)).toEqual([`Two"'s`, 'one', 'public']);
    const pages = [];
    for await (const page of readForeignTable(urls[1], 'daybit_users', ['user_id'])) pages.push(page);
    expect(pages).toEqual([[['u1']]]);
  });

  test('no empty tables are made under ?schema= beside those that format 1 made in the default schema', async () => {
    const database = await createDatabase(servers.postgres);
    await sqlCommand(database, statementsBetween(['postgres'], 0, 1).join(';'));
    await (await openWithProgram({ database })).program('p').checkIn('mei');
    const url = `${database}?schema=app`;
    await rejectsWith(migrationScript(url), 'misconfigured', /take \?schema= out of the URL/);
    const { code, message } = await open({ database: url }).catch((error) => error);
    expect([code, await schemasWithTables(database)]).toEqual(['misconfigured', ['public']]);

    await sqlCommand(database, /COMMENT ON .*/.exec(message)[0]);
    expect((await (await open({ database: url })).health()).users).toBe(0);
    await open({ database: `${database}?schema=third` });
    expect(await schemasWithTables(database)).toEqual(['app', 'public', 'third']);
  });

  test('a dry run does not wait for the lock on stock', async () => {
    const database = await createDatabase(servers.postgres);
    const daybit = await open({ database });
    const prizes = [{ id: 'phone', weight: 1, give: { phones: 1 }, stock: { total: 1 } }];
    await daybit.programs.put('p', { pools: { wheel: { prizes } } });
    await daybit.program('p').grant('mei', { tickets: 1 });
    await (await connectPostgres(database)).query('BEGIN; SELECT FROM daybit_stock FOR UPDATE');
    const tried = await daybit.program('p').spend('mei', { tickets: 1 }, { give: { wheel: 1 }, dryRun: true });
    expect(tried.outcome).toBe('recorded');
  });

  test('tables that are moved as the docs show are found under ?schema=', async () => {
    const database = await createDatabase(servers.postgres);
    const url = `${database}?schema=app`;
    const before = await openWithProgram({ database });
    await before.program('p').checkIn('mei');
    await before.close();

    const page = readFileSync(new URL('../../docs/connecting.md', import.meta.url), 'utf8');
    await sqlCommand(database, /```sql\n(CREATE SCHEMA IF NOT EXISTS app;[^`]+)/.exec(page)[1]);
    const moved = await open({ database: url });
    expect((await moved.program('p').status('mei')).totalDays).toBe(1);
    expect(await schemasWithTables(database)).toEqual(['app']);
  });

  test("the DBA's script makes the tables in the URL's schema", async () => {
    const database = await createDatabase(servers.postgres);
    await sqlCommand(database, (await migrationScript(`${database}?schema=app`)).statements.join(';'));
    expect(await schemasWithTables(database)).toEqual(['app']);
    expect((await migrationScript(`${database}?schema=app`)).statements).toEqual([]);
  });

  test('a role is told that it lacks a right, and needs none but a schema of its own', async () => {
    const [database, role] = [await createDatabase(servers.postgres), uniqueName()];
    await sqlCommand(database, `CREATE ROLE ${role} LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC`);
    const url = Object.assign(new URL(database), { username: role }).href;
    await expect(open({ database: url })).rejects.toThrow(/denies a right .*schema public.*connecting\.md/);
    await sqlCommand(database, `CREATE SCHEMA daybit AUTHORIZATION ${role}`);
    const daybit = await openWithProgram({ database: `${url}?schema=daybit` });
    expect((await daybit.doctor()).filter(({ status }) => status !== 'ok')).toEqual([]);
  });

  test.each(['LATIN1', 'EUC_JP'])('a database in %s is refused before anything is made in it', async (encoding) => {
    const name = uniqueName();
    await sqlCommand(servers.postgres, `CREATE DATABASE ${name} ENCODING '${encoding}' TEMPLATE template0`);
    const database = `${servers.postgres}/${name}`;
    const refusal = new RegExp(`has the encoding ${encoding}.*ENCODING 'UTF8'`);
    await rejectsWith(open({ database }), 'misconfigured', refusal);
    await rejectsWith(migrationScript(database), 'misconfigured', refusal);
    await rejectsWith((await open({ database: ':memory:' })).transfer.copyTo(database), 'misconfigured', refusal);
    expect(await schemasWithTables(database)).toEqual([]);
  });

  test('a database in SQL_ASCII keeps any text', async () => {
    const name = uniqueName();
    await sqlCommand(servers.postgres, `CREATE DATABASE ${name} ENCODING 'SQL_ASCII' TEMPLATE template0`);
    const p = (await openWithProgram({ database: `${servers.postgres}/${name}` })).program('p');
    await p.grant('小美', { points: 1 }, { note: '补偿 🎁' });
    expect((await p.ledger('小美')).entries).toMatchObject([{ note: '补偿 🎁' }]);
  });

  test('a Citus that is too old is refused, unless the tables are older than it', async () => {
    const [empty, inUse] = await Promise.all([1, 2].map(() => createDatabase(servers.postgres)));
    await open({ database: inUse });
    // No such release builds against this PostgreSQL, so its line in the catalog stands for it.
    const listCitus = `INSERT INTO pg_extension (oid, extname, extowner, extnamespace, extrelocatable, extversion)
      VALUES (999999, 'citus', 10, 11, false, '9.5-1')`;
    await Promise.all([empty, inUse].map((database) => sqlCommand(database, listCitus)));
    await rejectsWith(open({ database: empty }), 'misconfigured', /has Citus 9\.5-1, and Daybit needs 11\.1/);
    expect((await (await open({ database: inUse })).health()).ok).toBe(true);
  });

  test('a URL that asks for TLS never connects without it', async () => {
    const database = `${servers.postgres}/postgres`;
    await expect(open({ database: `${database}?ssl-mode=REQUIRED` })).rejects.toThrow(/Use sslmode=verify-full/);
    await expect(open({ database: `${database}?sslmode=verify-full` })).rejects.toThrow(/does not support SSL/);
  });
});
