// G15: the workers of Citus fail, and its shards move.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CitusDatabase } from '../../src/sql/citus/database.js';
import { PARTITION_KEYS } from '../../src/sql/citus/schema.js';
import { takeOutboxPage } from '../../src/sql/outbox.js';
import { partitionOf } from '../../src/sql/partitions.js';
import { addWorker, createCitusDatabase, startCitus, workersOf } from '../support/citus.js';
import { collect, crowd, rejectsWith } from '../support/scenario.js';
import { sqlCommand } from '../support/servers.js';
import { connectPostgres, open, servers, uniqueName } from '../support/storage.js';
import { until } from '../support/until.js';
import { has, healthOf, own, underLoad, untilCalm } from './rig.js';

const today = new Date().toISOString().slice(0, 10);
const users = crowd(60, 'probe');

async function ownCitus(workersInUse = 2, settings = []) {
  const citus = await own(startCitus(2, settings));
  const database = await createCitusDatabase(citus.urls, workersInUse);
  const workerUrls = citus.workers.map(({ url }) => url + new URL(database).pathname);
  return { ...citus, workerUrls, storage: { database, redis: servers.redis, redisPrefix: uniqueName() } };
}

/** Whether a fold has deleted rows of the outbox on each of these workers, and has not committed yet. */
async function isFoldingOnAll(workerUrls) {
  const folding = `SELECT pid FROM pg_stat_activity WHERE query LIKE 'DELETE FROM %daybit_partition_outbox%'
    AND backend_xid IS NOT NULL`;
  const sessions = await Promise.all(workerUrls.map((url) => sqlCommand(url, folding)));
  return sessions.every(({ length }) => length > 0);
}

/** Stops a PostgreSQL server and its children, each of which has a process group of its own. Gives what wakes them. */
function freeze({ pid }) {
  process.kill(pid, 'SIGSTOP');
  const children = execFileSync('pgrep', ['-P', `${pid}`], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map(Number);
  for (const child of children) process.kill(child, 'SIGSTOP');
  return () => {
    for (const frozen of [...children, pid]) process.kill(frozen, 'SIGCONT');
  };
}

/** Resolves once `write` has a commit that is on the worker's disk but is not answered. A restart or a reload ends that. */
async function withholdAnswer({ url }, write) {
  await sqlCommand(url, "ALTER SYSTEM SET synchronous_standby_names = 'nobody'");
  await sqlCommand(url, 'SELECT pg_reload_conf()');
  // The server heeds the setting only once one of its own processes has read it.
  await sleep(1000);
  await sqlCommand(url, 'ALTER SYSTEM RESET synchronous_standby_names');
  write();
  const withheld = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND application_name LIKE 'citus%'";
  await until(async () => (await sqlCommand(url, withheld)).length);
}

/** A program with one phone to win, and some known users of each worker. */
async function lastPrize() {
  const { workers, storage } = await ownCitus();
  const daybit = await open({ database: storage.database });
  await daybit.programs.put('p', {
    pools: {
      wheel: {
        prizes: [{ id: 'phone', weight: 1, give: { phones: 1 }, stock: { total: 1 } }],
        otherwise: { sorry: 1 },
      },
    },
    rewards: [{ id: 'spin', count: 'total', every: 1, give: { wheel: 1 } }],
  });
  await daybit.tags.add('known', users);
  await daybit.flush();
  const workerOf = await workersOf(storage.database);
  const [stranded, healthy] = workers.map(({ url }) => users.filter((user) => workerOf(user) === url));
  return { daybit, p: daybit.program('p'), storage, victim: workers[0], stranded, healthy };
}

describe.skipIf(!has('citus', 'redis'))('faults of Citus', () => {
  test('G15: after kill -9 of a worker only its own users fail, and no write is lost or doubled', async () => {
    const { workers, storage } = await ownCitus();
    const { pair, load } = await underLoad(storage);
    const workerOf = await workersOf(storage.database);
    const [victim] = workers;
    await victim.kill();

    // A process that starts meanwhile serves the other worker's users too.
    const daybit = await open({ ...storage, onError: () => {} });
    const daily = daybit.program('daily');
    const outcomes = await Promise.all(
      users.map((user) =>
        daily.checkIn(user).then(
          ({ outcome }) => outcome,
          ({ code }) => code,
        ),
      ),
    );
    expect(outcomes).toEqual(users.map((user) => (workerOf(user) === victim.url ? 'unavailable' : 'recorded')));
    const survivors = users.filter((user) => workerOf(user) !== victim.url);
    expect((await daily.ledger(survivors[0])).entries).toHaveLength(1);
    await until(async () => (await daybit.analytics.count({ active: 'daily', on: today })) === survivors.length);
    expect(await healthOf(pair[0])).toMatchObject({
      ok: true,
      problems: expect.arrayContaining([expect.objectContaining({ code: 'worker_down' })]),
    });
    expect((await daybit.doctor()).filter(({ status }) => status === 'failure').map(({ check }) => check)).toContain(
      `Worker ${new URL(victim.url).host}`,
    );
    await load.advance(100);

    await victim.start();
    await load.advance();
    // Again, this time for the commits that are under way.
    for (const worker of workers) {
      await worker.kill();
      await worker.start();
      await load.advance();
    }
    await untilCalm(await load.stop().then(() => pair));
    expect(await load.audit(storage)).toEqual([]);
    expect(load.failures.filter((code) => code !== 'unavailable' && code !== 'outcome_unknown')).toEqual([]);
    const everyone = await collect(daybit.analytics.users({ not: { active: 'daily', on: '2020-01-01' } }));
    expect(await daybit.analytics.count({ not: { active: 'daily', on: '2020-01-01' } })).toBe(everyone.length);
  });

  test("G15: a worker that freezes in a fold's commit holds up only its own users", async () => {
    const { workers, workerUrls, storage } = await ownCitus();
    const daybit = await open({ ...storage, onError: () => {} });
    const rules = { rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }] };
    await daybit.programs.put('p', rules);
    await daybit.programs.put('recounted', {});
    const p = daybit.program('p');
    const workerOf = await workersOf(storage.database);
    const many = crowd(1000);
    const [stranded, healthy] = workers.map(({ url }) => many.filter((user) => workerOf(user) === url));
    const [old, queued, strandedQueued] = [healthy.splice(0, 40), healthy.splice(0, 10), stranded.splice(0, 10)];
    const heard = new Set();
    await daybit.webhooks.handle('listener', ({ data }) => void heard.add(data.user));
    daybit.startWorker();
    const count = () => daybit.analytics.count({ active: 'p', on: today });

    // The lock keeps a fold between its writes on the workers and its commit.
    const coordinator = await connectPostgres(storage.database);
    await coordinator.query('BEGIN; LOCK TABLE daybit_bitmaps');
    await Promise.all([...old, ...stranded.slice(0, 40)].map((user) => p.checkIn(user)));
    const blocked = "SELECT FROM pg_locks WHERE relation = 'daybit_bitmaps'::regclass AND NOT granted";
    await until(async () => (await coordinator.query(blocked)).rowCount && (await isFoldingOnAll(workerUrls)), 30_000);
    const wake = freeze(workers[0]);
    const newcomers = [];
    let grants = 0;
    try {
      await coordinator.query('ROLLBACK');
      for (const user of strandedQueued) await p.enqueueCheckIn(user);
      // Enough keys for receipts to be tidied. A wait for the frozen worker would take 7 s.
      for (; grants < 10; grants++) {
        const startMs = performance.now();
        await Promise.all(old.map((user) => p.grant(user, { points: 1 }, { idempotencyKey: `key${grants}` })));
        expect(performance.now() - startMs).toBeLessThan(5000);
      }
      await until(async () => (await count()) >= old.length, 30_000);

      await daybit.programs.put('recounted', { ends: today });
      for (const user of queued) await p.enqueueCheckIn(user);
      // For some tries of the recount.
      for (const endMs = performance.now() + 3000; performance.now() < endMs; await sleep(100)) {
        newcomers.push(healthy.pop());
        expect((await p.checkIn(newcomers.at(-1))).outcome).toBe('recorded');
      }
      await until(() => [...old, ...queued, ...newcomers].every((user) => heard.has(user)));
      await until(async () => (await count()) >= old.length + queued.length + newcomers.length);
      expect(await daybit.health()).toMatchObject({ ok: true, queue: { waiting: strandedQueued.length } });
      await expect(p.checkIn(stranded[0])).rejects.toMatchObject({ code: 'unavailable' });
      const abandoned = `SELECT FROM pg_stat_activity WHERE backend_type = 'client backend'
        AND wait_event IS NOT NULL AND state = 'active' AND query_start < now() - interval '10 s'`;
      await until(async () => (await coordinator.query(abandoned)).rowCount === 0, 5000);
    } finally {
      wake();
    }

    await until(async () => (await daybit.health()).queue.waiting === 0, 30_000);
    await until(() => daybit.flush().then(() => true));
    expect(await count()).toBe(old.length + 40 + queued.length + strandedQueued.length + newcomers.length);
    for (const user of [...queued, ...strandedQueued]) expect((await p.ledger(user)).entries).toHaveLength(1);
    expect((await p.status(old[0])).balances).toEqual({ points: 10 + grants });
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test('G15: a worker that freezes amid a statement leaves no rows locked on the other', async () => {
    const { workers, workerUrls, storage } = await ownCitus();
    const daybit = await open({ database: storage.database });
    const count = () => daybit.analytics.count({ active: 'daily', on: today });
    const workerOf = await workersOf(storage.database);
    const many = crowd(200);
    // Citus rolls back on the workers in the order in which it came to them, and this fold starts at partition 0.
    const victim = workers.findIndex(({ url }) => url === workerOf(many.find((user) => partitionOf(user) === 0)));
    const stranded = many.filter((user) => workerOf(user) === workers[victim].url);

    // The first lock keeps other folds away. The second stops this one at the worker's last partition.
    const [coordinator, worker] = await Promise.all([storage.database, workerUrls[victim]].map(connectPostgres));
    await coordinator.query("BEGIN; SELECT FROM daybit_counters WHERE name = 'tick' FOR UPDATE");
    await Promise.all(many.map((user) => daybit.program('daily').checkIn(user)));
    const last = PARTITION_KEYS[Math.max(...stranded.map(partitionOf))];
    await worker.query(`BEGIN; SELECT FROM daybit_partition_outbox WHERE partition_key = ${last} FOR UPDATE`);
    const db = await CitusDatabase.open(storage.database);
    onTestFinished(() => db.close());
    const folding = db.transaction((tx) => takeOutboxPage(tx)).catch(({ code }) => code);
    const blocked = 'SELECT FROM pg_locks WHERE NOT granted';
    await until(async () => (await worker.query(blocked)).rowCount && (await isFoldingOnAll(workerUrls)));
    const wake = freeze(workers[victim]);
    try {
      await coordinator.query('ROLLBACK');
      expect(await folding).toBe('unavailable');
      await until(async () => (await count()) === many.length - stranded.length, 30_000);
    } finally {
      wake();
    }

    await worker.query('ROLLBACK');
    await until(() => daybit.flush().then(() => true), 30_000);
    expect(await count()).toBe(many.length);
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test('G13, G15: a draw and a fold on one worker are all or nothing when it dies in their commit', async () => {
    const { daybit, p, storage, victim, stranded, healthy } = await lastPrize();
    const restart = () => victim.kill().then(() => victim.start());
    await withholdAnswer(victim, () => p.checkIn(stranded[0]).catch(() => {}));
    await restart();
    const phonesOf = async (user) => (await until(() => p.checkIn(user), 30_000)).status.balances.phones ?? 0;
    expect((await phonesOf(healthy[0])) + (await phonesOf(stranded[0]))).toBe(1);
    await until(() => daybit.flush().then(() => true));

    const coordinator = await connectPostgres(storage.database);
    await coordinator.query("BEGIN; SELECT FROM daybit_counters WHERE name = 'tick' FOR UPDATE");
    await Promise.all(stranded.map((user) => daybit.program('daily').checkIn(user)));
    await withholdAnswer(victim, () => coordinator.query('ROLLBACK'));
    await restart();
    await until(() => daybit.flush().then(() => true), 30_000);
    expect(await daybit.analytics.count({ active: 'daily', on: today })).toBe(stranded.length);
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test("G15: a worker that freezes in a draw's commit lets go of the stock", async () => {
    const { p, victim, stranded, healthy } = await lastPrize();
    await withholdAnswer(victim, () => p.checkIn(stranded[0]).catch(() => {}));
    const wake = freeze(victim);
    const { status } = await until(() => p.checkIn(healthy[0]), 30_000).finally(wake);
    expect(status.balances).toEqual({ phones: 1 });
    await victim.kill().then(() => victim.start());
    expect((await until(() => p.checkIn(stranded[0]), 30_000)).status.balances).toEqual({ sorry: 1 });
  });

  test('G15: while a restarted worker lacks its half of a commit, nothing is erased or checked without it', async () => {
    const { workers, storage } = await ownCitus(2, ['citus.recover_2pc_interval=-1']);
    const daybit = await open({ database: storage.database });
    const workerOf = await workersOf(storage.database);
    const pair = workers.map(({ url }) => users.find((user) => workerOf(user) === url));
    await daybit.tags.add('first', []);
    const [victim, slow] = workers;

    // One transaction registers both. The victim dies after it has prepared, and before the coordinator commits.
    let tagging;
    await withholdAnswer(slow, () => (tagging = daybit.tags.add('first', pair).catch(() => {})));
    const prepared = "SELECT FROM pg_stat_activity WHERE query LIKE 'PREPARE TRANSACTION%' AND state = 'idle'";
    await until(async () => (await sqlCommand(victim.url, prepared)).length);
    await victim.kill();
    await sqlCommand(slow.url, 'SELECT pg_reload_conf()');
    await tagging;
    await victim.start();

    const later = await open({ database: storage.database });
    await rejectsWith(later.verify(), 'unavailable', /yet to finish a commit/);
    await rejectsWith(later.users.erase(pair[0]), 'unavailable', /holds a lock/);
    await rejectsWith(later.users.merge(pair[0], pair[1], { balances: 'add' }), 'unavailable', /holds a lock/);
    await sqlCommand(storage.database, 'SELECT recover_prepared_transactions()');
    expect(await later.users.erase(pair[0])).toEqual({ erased: true });
    expect((await later.verify()).problems).toEqual([]);
  });

  test('G15: while shards move to a new worker, no write fails, is lost or is doubled', async () => {
    const { workers, storage } = await ownCitus(1);
    const { pair, load } = await underLoad(storage);
    await addWorker(storage.database, workers[1].url);
    let hasMoved = false;
    const moving = sqlCommand(
      storage.database,
      "SELECT rebalance_table_shards(rebalance_strategy => 'by_shard_count', max_shard_moves => 4)",
    ).finally(() => (hasMoved = true));
    await Promise.all([moving, load.until(() => hasMoved)]);
    await load.advance();
    await untilCalm(await load.stop().then(() => pair));
    expect(await load.audit(storage)).toEqual([]);
    expect(load.failures).toEqual([]);
    expect(new Set(users.map(await workersOf(storage.database))).size).toBe(2);
  });
});
