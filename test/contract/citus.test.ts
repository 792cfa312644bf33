// What is particular to Citus. The other files of this folder run there too.
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { migrationScript } from '../../src/maintenance/migration-script.js';
import { createCitusDatabase, workersOf } from '../support/citus.js';
import { collect, daysFrom, rejectsWith, stage } from '../support/scenario.js';
import { sqlCommand } from '../support/servers.js';
import { connectPostgres, createDatabase, open, servers, storages, temporaryFolder } from '../support/storage.js';
import { until } from '../support/until.js';

const storage = storages.find(({ server }) => server === 'citus');
const users = Array.from({ length: 100 }, (_, index) => `u${index}`);
const rules = { rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }] };
const findings = async (daybit, pattern) =>
  (await daybit.doctor()).filter(({ check }) => pattern.test(check)).map(({ check, status }) => `${check}: ${status}`);
const everyone = { not: { active: 'p', on: '2020-01-01' } };
const WAITING_FOR_SHARDS =
  "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'";

describe.skipIf(!storage?.isAvailable)('on Citus', () => {
  test("all of a user's rows are in the shard of their id's first MD5 digit, and the view reads them", async () => {
    const { daybit, p, options } = await stage(storage, rules);
    await p.importDays(users.map((user) => ({ user, day: '2025-12-01' })));
    await Promise.all(users.map((user) => p.checkIn(user)));
    await daybit.tags.add('vip', users);
    const ask = (text) => sqlCommand(options.database, text);
    for (const table of ['members', 'months', 'ledger', 'tags']) {
      const [placed] = await ask(`SELECT COUNT(DISTINCT slot)::int AS users FROM daybit_${table}
          JOIN daybit_users u USING (partition_key, slot) JOIN daybit_partitions USING (partition_key)
          WHERE to_hex(number) = left(md5(u.user_id), 1)`);
      expect(placed, table).toEqual({ users: 100 });
    }
    const shards = await ask(`SELECT DISTINCT get_shard_id_for_distribution_column('daybit_users', partition_key)
        FROM (SELECT partition_key FROM daybit_partitions OFFSET 0) p`);
    expect(shards).toHaveLength(16);
    expect(await ask("SELECT source, month, bit_log FROM daybit_calendar WHERE user_id = 'u7' ORDER BY month")).toEqual(
      [
        { source: 'p', month: 202512, bit_log: 1 },
        { source: 'p', month: 202601, bit_log: 1 },
      ],
    );
  });

  test("a worker's address is refused", async () => {
    const { options } = await stage(storage, rules);
    const database = servers.citus[1] + new URL(options.database).pathname;
    await rejectsWith(open({ database }), 'misconfigured', /is a worker of Citus/);
  });

  test("a returning user's check-in goes straight to their worker", async () => {
    const { daybit, p, clock, options } = await stage(storage, rules);
    await Promise.all(users.map((user) => p.checkIn(user)));
    expect(await findings(daybit, /^(Citus|Worker)/)).toEqual([
      'Citus balance: ok',
      'Citus recovery: ok',
      ...Array.from({ length: 6 }, () => expect.stringMatching(/^Worker 127.*: ok$/)),
    ]);
    // The coordinator could pass nothing on to a table that it cannot open.
    const blocker = await connectPostgres(options.database);
    await blocker.query('SET citus.enable_ddl_propagation = off');
    await blocker.query('BEGIN');
    await blocker.query('LOCK daybit_members');
    clock('2026-01-02');
    const results = await Promise.all(users.map((user) => p.checkIn(user)));
    expect(results.filter(({ status }) => status.streak === 2)).toHaveLength(100);
    await blocker.query('ROLLBACK');
  });

  test('a write that waits for its shard to move is stored in the new place', async () => {
    const database = await createCitusDatabase(servers.citus);
    const daybit = await open({ database });
    await daybit.programs.put('p', rules);
    const p = daybit.program('p');
    await p.checkIn('u');
    const from = new URL((await workersOf(database))('u'));
    const [{ key, port }] = await sqlCommand(
      database,
      `SELECT (SELECT partition_key FROM daybit_users) AS key, nodeport AS port
        FROM pg_dist_node WHERE groupid <> 0 AND nodeport <> ${from.port}`,
    );
    const onWorker = `${from.href}${new URL(database).pathname}`;
    const untilWaiting = (count) =>
      until(async () => (await sqlCommand(onWorker, WAITING_FOR_SHARDS)).length >= count, 30_000);

    // This lines them up on the old worker: first the move, and then the write.
    const blocker = await connectPostgres(onWorker);
    await blocker.query(`BEGIN; DELETE FROM daybit_partitions WHERE partition_key = ${key} AND number < 0`);
    const moving = sqlCommand(
      database,
      `SELECT citus_move_shard_placement(get_shard_id_for_distribution_column('daybit_partitions', ${key}),
        '127.0.0.1', ${from.port}, '127.0.0.1', ${port}, 'block_writes')`,
    );
    await untilWaiting(1);
    // On a slow machine the move outlasts a call's wait.
    const granting = until(() => p.grant('u', { points: 1 }, { idempotencyKey: 'k' }), 60_000);
    await untilWaiting(2);
    await blocker.query('ROLLBACK');
    await Promise.all([moving, granting]);

    expect((await p.status('u')).balances).toEqual({ points: 11 });
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test('new rules hold at once, also in a process that has only just written', async () => {
    const { daybit, options } = await stage(storage, rules);
    const other = (await open(options)).program('p');
    for (let points = 1; points <= 10; points++) {
      const changing = daybit.programs.put('p', { rewards: [{ ...rules.rewards[0], give: { points } }] });
      await Promise.all([changing, other.checkIn('busy')]);
      expect((await other.checkIn(`u${points}`)).rewards).toMatchObject([{ amount: points }]);
    }
  });

  test('a worker that this machine cannot sign in to is reached through the coordinator', async () => {
    const database = await createCitusDatabase(servers.citus);
    const first = await open({ database });
    await first.programs.put('p', rules);
    const workerOf = await workersOf(database);
    // Citus's own connections name their search path, and Daybit's then finds no table.
    const name = new URL(database).pathname.slice(1);
    const worker = await connectPostgres(`${workerOf('u0')}/${name}`);
    await worker.query('SET citus.enable_ddl_propagation = off');
    await worker.query(`ALTER DATABASE ${name} SET search_path = nowhere`);

    const daybit = await open({ database });
    const address = new URL(workerOf('u0')).host;
    expect(await findings(daybit, /^Worker \S+$/)).toContain(`Worker ${address}: warning`);
    const results = await Promise.all(users.map((user) => daybit.program('p').checkIn(user)));
    expect(results.filter(({ outcome }) => outcome === 'recorded')).toHaveLength(100);
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test('a registration that fails leaves no user', async () => {
    const { daybit, p, options } = await stage(storage, rules);
    await p.checkIn('first');
    await sqlCommand(options.database, "ALTER TABLE daybit_members ADD CONSTRAINT refuse CHECK (user_id <> 'refused')");
    onTestFinished(() => sqlCommand(options.database, 'ALTER TABLE daybit_members DROP CONSTRAINT refuse'));
    await expect(p.checkIn('refused')).rejects.toMatchObject({ name: 'DaybitError' });
    await p.checkIn('second');
    await daybit.flush();
    expect(await sqlCommand(options.database, "SELECT slot FROM daybit_users WHERE user_id = 'second'")).toEqual([
      { slot: 2 },
    ]);
    expect([await daybit.analytics.count(everyone), (await daybit.verify()).problems]).toEqual([2, []]);
  });

  test('a locked user fails alone, also through the coordinator', async () => {
    const { daybit, p, options } = await stage(storage, rules);
    await Promise.all(users.map((user) => p.checkIn(user)));
    const blocker = await connectPostgres(options.database);
    await blocker.query('BEGIN');
    await blocker.query("UPDATE daybit_users SET flags = NULL WHERE user_id = 'u0'");
    const merging = rejectsWith(daybit.users.merge('u0', 'u1', { balances: 'add' }), 'unavailable', /holds a lock/);
    expect(await daybit.users.hide('u2')).toMatchObject({ hidden: true });
    await merging;
    await blocker.query('ROLLBACK');
  });

  test('the printed migration distributes the tables of a schema', async () => {
    const plain = await createCitusDatabase(servers.citus);
    const database = `${plain}?schema=check%20ins`;
    const dba = await connectPostgres(plain);
    for (const statement of (await migrationScript(database)).statements) await dba.query(statement);
    const daybit = await open({ database });
    await daybit.program('daily').checkIn('u');
    await until(
      async () => (await findings(daybit, /^Worker \S+$/)).filter((line) => line.endsWith('ok')).length === 2,
    );
    expect(await sqlCommand(plain, 'SELECT user_id FROM "check ins".daybit_users')).toEqual([{ user_id: 'u' }]);
  });

  test('a role needs no right but to create tables', async () => {
    const url = new URL(await createCitusDatabase(servers.citus));
    const name = url.pathname.slice(1);
    for (const text of [`CREATE ROLE ${name} LOGIN`, `GRANT CREATE ON SCHEMA public TO ${name}`])
      await sqlCommand(url.href, text);
    url.username = name;
    const daybit = await open({ database: url.href });
    await Promise.all(users.map((user) => daybit.program('daily').checkIn(user)));
    expect((await findings(daybit, /^(Citus|Worker)/)).filter((line) => line.endsWith(': ok'))).toHaveLength(8);
    expect(await daybit.verify()).toMatchObject({ ok: true, users: 100 });
  });

  test('tables that are older than the extension stay as they are, and the doctor says so', async () => {
    const database = await createDatabase(servers.citus[0]);
    await (await open({ database })).program('daily').checkIn('u');
    await sqlCommand(database, 'CREATE EXTENSION citus');
    const daybit = await open({ database });
    expect(await daybit.program('daily').checkIn('u')).toMatchObject({ outcome: 'duplicate' });
    expect(await findings(daybit, /^(Citus|Worker)/)).toEqual(['Citus: warning']);
  });

  test('a copy goes there and back with its packed ledger', async () => {
    const { daybit, p, clock, options } = await stage(storages[0], rules);
    for (const day of daysFrom('2026-01-01', '2026-01-12')) {
      clock(day);
      await Promise.all(users.map((user) => p.checkIn(user, { note: `${user} ${day}` })));
    }
    await daybit.users.erase('u99');
    clock('2026-02-09');
    expect(await daybit.archive()).toMatchObject({ packedEntries: 99 * 12 });
    const entriesOf = (from) => collect(from.program('p').entries({ from: '2026-01-01', to: '2026-02-09' }));

    const database = await createCitusDatabase(servers.citus);
    expect(await daybit.transfer.copyTo(database)).toMatchObject({ verified: { ok: true }, sourceChanged: false });
    const there = await open({ database, now: options.now });
    expect(await entriesOf(there)).toEqual(await entriesOf(daybit));
    expect(await sqlCommand(database, 'SELECT 1 FROM daybit_ledger')).toEqual([]);
    expect(await there.users.erase('u5')).toEqual({ erased: true });
    await Promise.all(['u6', 'new'].map((user) => there.program('p').checkIn(user)));

    const file = join(temporaryFolder(), 'back.db');
    expect(await there.transfer.copyTo(file)).toMatchObject({ verified: { ok: true } });
    const entries = await entriesOf(await open({ database: file, now: options.now }));
    // The entries of the two erased users stay, and each gains one that closes them.
    expect([entries.length, entries]).toEqual([100 * 12 + 2 + 2, await entriesOf(there)]);
  });
});
