import { statfsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { judgeDisk } from '../../src/maintenance/doctor-servers.js';
import { has } from '../faults/rig.js';
import { sqlCommand } from '../support/servers.js';
import { createDatabase, open, servers, temporaryFolder, uniqueName } from '../support/storage.js';
import { until } from '../support/until.js';
import { diagnosis, openWithProgram } from './daybit.js';

/** Leaves a transaction open after `statement`, and gives the server's number for its connection. */
async function hold(url, statement) {
  const isMysql = url.startsWith('mysql');
  const client = isMysql ? await mysql.createConnection(url) : new pg.Client(url);
  client.on('error', () => {});
  onTestFinished(() => client.end().catch(() => {}));
  if (!isMysql) await client.connect();
  await client.query('BEGIN');
  await client.query(statement);
  return isMysql ? client.threadId : client.processID;
}

const ENGINES = {
  mysql: {
    createUser: (name, database) => `CREATE USER ${name}; GRANT ALL ON ${database}.* TO ${name}`,
    faults: { 1021: /full disk/, 1114: /full disk/, 1792: /is read-only/, 1836: /is read-only/ },
    raise: (code) => `DROP TRIGGER IF EXISTS fail; CREATE TRIGGER fail BEFORE INSERT ON daybit_outbox
      FOR EACH ROW SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = ${code}`,
  },
  postgres: {
    createUser: (name) => `CREATE ROLE ${name} LOGIN; GRANT ALL ON ALL TABLES IN SCHEMA public TO ${name}`,
    faults: { 53100: /full disk/ },
    raise: (
      code,
    ) => `CREATE FUNCTION fail() RETURNS trigger AS 'BEGIN RAISE SQLSTATE ''${code}''; END' LANGUAGE plpgsql;
      CREATE TRIGGER fail BEFORE INSERT ON daybit_outbox EXECUTE FUNCTION fail()`,
  },
};

for (const [engine, { createUser, faults, raise }] of Object.entries(ENGINES)) {
  describe.skipIf(!has(engine))(`the state of ${engine}`, () => {
    test('doctor names a transaction that holds locks, and no reader, nor one in another database', async () => {
      const [database, elsewhere] = await Promise.all([1, 2].map(() => createDatabase(servers[engine])));
      await sqlCommand(elsewhere, 'CREATE TABLE daybit_members (id INT)');
      const daybit = await openWithProgram({ database });
      await daybit.program('p').checkIn('mei');
      const user = uniqueName();
      await sqlCommand(database, createUser(user, new URL(database).pathname.slice(1)));
      const unprivileged = await open({ database: Object.assign(new URL(database), { username: user }).href });

      await hold(elsewhere, 'INSERT INTO daybit_members VALUES (1)');
      await hold(database, 'SELECT * FROM daybit_members');
      const holder = await hold(database, 'SELECT * FROM daybit_members FOR UPDATE');
      const warnings = async () => {
        // InnoDB refreshes its list of transactions only after 100 ms in which nobody has read it.
        await sleep(250);
        return (await daybit.doctor()).filter(({ check, status }) => check === 'SQL locks' && status !== 'ok');
      };
      const found = await until(async () => {
        const listed = await warnings();
        return listed.some(({ detail }) => detail.startsWith(`connection ${holder} `)) && listed;
      }, 15_000);
      expect(found).toHaveLength(1);
      expect(await diagnosis(unprivileged, 'SQL locks')).toMatchObject({ status: 'ok' });

      await sqlCommand(database, found[0].cure.split('`')[1]);
      await until(async () => (await warnings()).length === 0);
    });

    test('the codes of a full disk and of a read-only server are put into words', async () => {
      const database = await createDatabase(servers[engine]);
      const daybit = await openWithProgram({ database });
      for (const [code, words] of Object.entries(faults)) {
        await sqlCommand(database, raise(code));
        await expect(daybit.program('p').checkIn('mei')).rejects.toMatchObject({
          code: 'unavailable',
          message: expect.stringMatching(words),
        });
      }
      expect((await daybit.program('p').status('mei')).totalDays).toBe(0);
    });
  });
}

describe("a SQLite file's disk", () => {
  test('doctor reads how much of it is free', async () => {
    const folder = temporaryFolder();
    const { detail } = await diagnosis(await open({ database: join(folder, 'daybit.db') }), 'SQL disk');
    const { bavail, bsize } = statfsSync(folder);
    expect((Number.parseInt(detail, 10) * 1e6) / (bavail * bsize)).toBeCloseTo(1, 0);
    expect(await diagnosis(await open({ database: ':memory:' }), 'SQL disk')).toBeUndefined();
  });

  test.each([
    [200e6, 1e6, 'warning'],
    [300e6, 1e6, 'ok'],
    [900e6, 10e9, 'warning'],
  ])('with %d bytes free beside a file of %d, the status is %s', (freeBytes, fileBytes, status) => {
    expect(judgeDisk({ freeBytes, fileBytes }).status).toBe(status);
  });
});
