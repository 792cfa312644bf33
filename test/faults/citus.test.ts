// G15: the workers of Citus fail, and its shards move.
import { describe, expect, test } from 'vitest';
import { addWorker, createCitusDatabase, startCitus, workersOf } from '../support/citus.js';
import { collect } from '../support/scenario.js';
import { sqlCommand } from '../support/servers.js';
import { open, servers, uniqueName } from '../support/storage.js';
import { until } from '../support/until.js';
import { has, healthOf, own, underLoad, untilCalm } from './rig.js';

const today = new Date().toISOString().slice(0, 10);
const users = Array.from({ length: 60 }, (_, index) => `probe${index}`);

async function ownCitus(workersInUse = 2) {
  const citus = await own(startCitus(2));
  const database = await createCitusDatabase(citus.urls, workersInUse);
  return { ...citus, storage: { database, redis: servers.redis, redisPrefix: uniqueName() } };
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
