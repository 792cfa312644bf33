// Settings of PostgreSQL that let a crash lose a commit that was answered. MySQL's are in mysql.test.ts.
import { describe, expect, test } from 'vitest';
import { PartitionedTransaction } from '../../src/sql/citus/transaction.js';
import { openDatabase } from '../../src/sql/open.js';
import { partitionOf, selectInPartition } from '../../src/sql/partitions.js';
import { lockUsers } from '../../src/sql/users.js';
import { has, own } from '../faults/rig.js';
import { createCitusDatabase, startCitus, workersOf } from '../support/citus.js';
import { crowd } from '../support/scenario.js';
import { sqlCommand, startPostgres } from '../support/servers.js';
import { createDatabase, open, servers } from '../support/storage.js';
import { until } from '../support/until.js';
import { openWithProgram } from './daybit.js';

/** With these, a commit that does not wait for the disk stays in the server's memory for 10 s. */
const LAZY_COMMITS = ['synchronous_commit=off', 'wal_writer_delay=10s', 'wal_writer_flush_after=1GB'];
const users = crowd(20);
const problemsOf = async (daybit) => (await daybit.health()).problems.filter(({ code }) => code === 'not_durable');
const notDurable = (words) => [{ code: 'not_durable', detail: expect.stringMatching(words) }];

async function expectCheckInsToSurvive(database, servers) {
  const daybit = await openWithProgram({ database });
  await daybit.tags.add('known', users);
  const [problems, diagnoses] = [await problemsOf(daybit), await daybit.doctor()];
  for (const { url } of servers) await sqlCommand(url, 'CHECKPOINT');
  for (const user of users) await daybit.program('p').checkIn(user);
  await Promise.all(servers.map((server) => server.kill()));
  await Promise.all(servers.map((server) => server.start()));
  const statuses = await until(async () => (await open({ database })).program('p').statuses(users));
  expect(statuses.filter(({ totalDays }) => totalDays === 1)).toHaveLength(users.length);
  expect([...problems, ...diagnoses.filter(({ status }) => status === 'failure')]).toEqual([]);
}

describe.skipIf(!has('postgres'))('PostgreSQL', () => {
  test('with synchronous_commit off, a crash loses no answered check-in; with fsync off, health says so', async () => {
    const server = await own(startPostgres(LAZY_COMMITS));
    const database = await createDatabase(server.url);
    await expectCheckInsToSurvive(database, [server]);

    await sqlCommand(database, 'ALTER SYSTEM SET fsync = off');
    await sqlCommand(database, 'SELECT pg_reload_conf()');
    await until(async () => (await sqlCommand(database, 'SHOW fsync'))[0].fsync === 'off');
    expect(await problemsOf(await open({ database }))).toEqual(notDurable(/fsync is off/));
  });

  test.each([
    ['off', 'on'],
    ['remote_apply', 'remote_apply'],
  ])('where synchronous_commit is %s, a write has %s, and leaves the session as it was', async (given, used) => {
    const db = await openDatabase(`${servers.postgres}/postgres?options=-csynchronous_commit%3D${given}`);
    const setting = async (queries) =>
      (await queries.all({ parts: ['SHOW synchronous_commit'], values: [] }))[0].synchronous_commit;
    const inWrites = [await db.transaction(setting), await db.snapshot(setting, { writes: true })];
    const afterwards = await setting(db);
    await db.migration(async (tx) => void inWrites.push(await setting(tx)));
    await db.close();
    expect({ inWrites, afterwards }).toEqual({ inWrites: [used, used, used], afterwards: given });
  });
});

if (has('citus')) {
  describe('Citus with synchronous_commit off', () => {
    test("a crash loses no answered check-in, and health knows of a worker's fsync", async () => {
      const { urls, coordinator, workers } = await own(startCitus(2, LAZY_COMMITS));
      const database = await createCitusDatabase(urls);
      await expectCheckInsToSurvive(database, [coordinator, ...workers]);

      await sqlCommand(workers[1].url, 'ALTER SYSTEM SET fsync = off');
      await sqlCommand(workers[1].url, 'SELECT pg_reload_conf()');
      const daybit = await open({ database });
      await until(async () => (await problemsOf(daybit)).length);
      expect(await problemsOf(daybit)).toEqual(notDurable(`${workers[1].port}.*fsync is off`));
    });

    test('a write that another node passes on has it on where the rows are', async () => {
      const { urls } = await own(startCitus(2, LAZY_COMMITS));
      const database = await createCitusDatabase(urls);
      await open({ database });
      const home = (await workersOf(database))('mei');
      const select = selectInPartition("current_setting('synchronous_commit') AS value");
      for (const url of urls.filter((url) => url !== home)) {
        const node = await openDatabase(url + new URL(database).pathname);
        const [{ value }] = await node.transaction(async (base) => {
          const tx = new PartitionedTransaction(base, { aside: node, isDirect: url !== urls[0] }, partitionOf('mei'));
          await lockUsers(tx, ['mei']);
          return tx.all(select);
        });
        await node.close();
        expect(value, url).toBe('on');
      }
    });
  });
}
