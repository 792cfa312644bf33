// PostgreSQL's default privileges, as hosts with an HTTP API set them.
import { beforeAll, describe, expect, test } from 'vitest';
import { migrationScript } from '../../src/maintenance/migration-script.js';
import { statementsBetween } from '../../src/sql/migration-files.js';
import { has } from '../faults/rig.js';
import { sqlCommand } from '../support/servers.js';
import { createDatabaseOn, open, servers } from '../support/storage.js';
import { diagnosis, openWithProgram } from './daybit.js';

const ROLES = `CREATE ROLE api_reader; CREATE ROLE anon IN ROLE api_reader; CREATE ROLE authenticated; CREATE ROLE shopper;
  CREATE ROLE service_role BYPASSRLS; CREATE ROLE authenticator LOGIN NOINHERIT IN ROLE anon, shopper, service_role;
  CREATE ROLE application LOGIN; CREATE ROLE analysts`;
const KEPT = ['analysts', 'application', 'service_role'];
const EVERYONE = ['PUBLIC', 'anon', 'authenticated', 'shopper', 'api_reader', ...KEPT];

/** Those with a grant on any of Daybit's tables, views, sequences or columns. */
async function grantees(database) {
  const rows = await sqlCommand(
    database,
    `SELECT DISTINCT (aclexplode(acl)).grantee::regrole::text AS role FROM (
      SELECT relname, relacl AS acl FROM pg_class
      UNION ALL SELECT relname, attacl FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
    ) lists WHERE relname LIKE 'daybit%' AND relname <> 'daybit_news' ORDER BY 1`,
  );
  return rows.map(({ role }) => role).filter((role) => role !== 'postgres');
}

async function openByDefault(server) {
  const database = await createDatabaseOn(server);
  for (const kind of ['TABLES', 'SEQUENCES'])
    await sqlCommand(database, `ALTER DEFAULT PRIVILEGES GRANT ALL ON ${kind} TO ${EVERYONE}`);
  return database;
}

describe.skipIf(!has('postgres'))("PostgreSQL's default privileges", () => {
  beforeAll(() => sqlCommand(servers.postgres, ROLES));

  test("new tables are closed to visitors' roles, and the application's own tables stay as they are", async () => {
    const database = await openByDefault('postgres');
    await sqlCommand(database, 'CREATE TABLE daybit_news (id INT)');
    const daybit = await open({ database });
    await expect(sqlCommand(database, 'SET ROLE anon; SELECT * FROM daybit_settings')).rejects.toThrow(/denied/);
    await sqlCommand(database, 'SET ROLE anon; SELECT * FROM daybit_news');
    expect(await grantees(database)).toEqual(KEPT);
    expect(await diagnosis(daybit, 'SQL grants')).toMatchObject({ status: 'ok' });
  });

  test("the DBA's script closes them too, and the application's role can work", async () => {
    const database = await openByDefault('postgres');
    await sqlCommand(database, (await migrationScript(`${database}?schema=app`)).statements.join(';'));
    expect(await grantees(database)).toEqual(KEPT);
    await sqlCommand(database, 'GRANT USAGE ON SCHEMA app TO application');
    const url = Object.assign(new URL(database), { username: 'application', search: 'schema=app' }).href;
    const daybit = await openWithProgram({ database: url });
    expect(await daybit.program('p').checkIn('mei')).toMatchObject({ outcome: 'recorded' });
  });

  test('a migration closes the tables of an older format', async () => {
    const database = await openByDefault('postgres');
    const format1 = statementsBetween(['postgres'], 0, 1);
    await sqlCommand(database, [...format1, 'GRANT SELECT (value) ON daybit_settings TO anon'].join(';'));
    await open({ database });
    expect(await grantees(database)).toEqual(KEPT);
  });

  test.each(['shopper', 'PUBLIC'])('doctor fails on a later grant to %s, and its cure works', async (role) => {
    const database = await createDatabaseOn('postgres');
    const daybit = await open({ database });
    await sqlCommand(database, `GRANT SELECT ON ALL TABLES IN SCHEMA public TO ${role}`);
    const found = await diagnosis(daybit, 'SQL grants');
    expect(found).toMatchObject({ status: 'failure', detail: expect.stringContaining(role) });
    const apart = await open({ database: `${database}?schema=apart` });
    expect(await diagnosis(apart, 'SQL grants')).toMatchObject({ status: 'ok' });
    await sqlCommand(database, found.cure.split('`')[1]);
    expect(await diagnosis(daybit, 'SQL grants')).toMatchObject({ status: 'ok' });
  });
});

if (has('citus')) {
  test("on Citus, the workers' tables are closed to visitors too", async () => {
    const database = await createDatabaseOn('citus');
    await sqlCommand(database, 'CREATE ROLE web_anon');
    await sqlCommand(database, 'ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO PUBLIC, web_anon');
    await open({ database });
    for (const node of servers.citus) {
      const everyShard = `${node}${new URL(database).pathname}?options=-ccitus.override_table_visibility%3Doff`;
      expect(await grantees(everyShard)).toEqual([]);
    }
  });
}
