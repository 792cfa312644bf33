// Which commands change a database's format, and which its zone.
import { expect, test } from 'vitest';
import { LAST_MIGRATION } from '../../src/sql/migration-files.js';
import { cliOn, environmentOf, startCli } from '../support/cli.js';
import { query } from '../support/storage.js';
import { until } from '../support/until.js';
import { copyOfSqlite } from '../upgrades/restore.js';

const migrationOf = async (database) =>
  (await query(database, 'SELECT MAX(version) AS migration FROM daybit_migrations'))[0].migration;

test('other commands leave an older database as it is and say what to run, until migrate', async () => {
  const database = copyOfSqlite(2);
  const cli = cliOn({ database });
  const refused = await Promise.all([cli('status', 'mei'), cli('doctor'), cliOn()('copy', '--to', database)]);
  for (const { code, stdout, stderr } of refused)
    expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(/has format 2.*`daybit migrate`/s)]);
  expect(await migrationOf(database)).toBe(2);
  await cli.text('migrate');
  expect(await migrationOf(database)).toBe(LAST_MIGRATION);
});

test.each([[['serve', '--port', '0']], [['worker']]])('%s migrates', async (args) => {
  const database = copyOfSqlite(2);
  startCli(args, { env: environmentOf({ database }) });
  await until(async () => (await migrationOf(database)) === LAST_MIGRATION, 20_000);
});

test('a first status without a zone does not decide the zone', async () => {
  const cli = cliOn();
  expect((await cli.json('status', 'mei')).timeZone).toBe('UTC');
  expect((await cli.json('check-in', 'mei', '--time-zone', 'Asia/Shanghai')).status.timeZone).toBe('Asia/Shanghai');
});
