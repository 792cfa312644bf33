import { statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startMysql, startPostgres } from '../support/servers.js';
import { createDatabase, open, servers, temporaryFolder, uniqueName } from '../support/storage.js';
import { until } from '../support/until.js';
import { Load } from './load.js';
import { buildWith, serve } from './processes.js';
import { startProxy } from './proxy.js';
import { has, own, underLoad, untilCalm } from './rig.js';

const sharedRedis = () => ({ redis: servers.redis, redisPrefix: uniqueName() });

for (const [engine, start] of Object.entries({ mysql: startMysql, postgres: startPostgres })) {
  describe.skipIf(!has(engine, 'redis'))(`faults of ${engine}`, () => {
    test('G2, G4: after kill -9 writes fail clearly, the queue goes on, and nothing acknowledged is lost', async () => {
      const server = await own(start());
      const storage = { database: await createDatabase(server.url), ...sharedRedis() };
      const { pair, load } = await underLoad(storage);
      await server.kill();
      const refused = await pair[0].send('POST', '/v1/programs/p/users/refused/check-ins');
      load.queued = true;
      await load.advance(100);
      load.queued = false;
      await server.start();
      await load.advance();
      await untilCalm(await load.stop().then(() => pair));
      expect(refused).toMatchObject({ status: 503, body: { code: 'unavailable' } });
      expect((await pair[1].send('GET', '/v1/programs/p/users/refused')).body.totalDays).toBe(0);
      expect(await load.audit(storage)).toEqual([]);
    });

    test('G1: a reply that is lost after the commit is outcome_unknown, and its retry pays once', async () => {
      const storage = { database: await createDatabase(servers[engine]), ...sharedRedis() };
      const proxy = await startProxy(storage.database);
      const load = await Load.start([await serve({ ...storage, database: proxy.url })]);
      let commits = 0;
      proxy.onRequest = (text) =>
        (text.endsWith('COMMIT') || text.endsWith('COMMIT\0')) && ++commits % 4 === 0 && 'drop reply';
      await load.until(() => load.failures.filter((code) => code === 'outcome_unknown').length >= 30);
      proxy.onRequest = () => {};
      expect(await load.audit(storage)).toEqual([]);
    });
  });
}

describe.skipIf(!has('mysql'))('mysql', () => {
  test('G4: with a server that hangs, writes fail and nothing is half-applied', async () => {
    const server = await own(startMysql());
    const storage = { database: await createDatabase(server.url) };
    const { load } = await underLoad(storage);
    process.kill(server.pid, 'SIGSTOP');
    await until(() => load.failures.length > 0, 10_000).finally(() => process.kill(server.pid, 'SIGCONT'));
    await load.advance();
    expect(await load.audit(storage)).toEqual([]);
    expect(load.failures.filter((code) => code !== 'unavailable' && code !== 'outcome_unknown')).toEqual([]);
  });

  test('without row locks, the load breaks G1', async () => {
    const storage = { database: await createDatabase(servers.mysql) };
    // Without locks, two servers could not even set up the database together.
    await (await open(storage)).close();
    // The ledger's key refuses a second entry for one version, so that goes too.
    const main = buildWith(
      ['sql/server.js', ' FOR UPDATE', ''],
      ['sql/server.js', 'this.#driver.skipLocked', "''"],
      ['sql/ledger.js', 'tables.ledger, rows', "tables.ledger, rows, 'keep'"],
    );
    const { load } = await underLoad(storage, { main });
    await load.until(() => [...load.days.values()].some((recorded) => recorded > 1));
    expect((await load.audit(storage, { settleMs: 0 })).join()).toMatch(/G1: u\d+ \S+ was recorded 2 times/);
  });
});

describe('SQLite', () => {
  const file = () => ({ database: join(temporaryFolder(), 'daybit.db') });

  test('G1, G2: two processes share one file, and each is killed', async () => {
    const storage = file();
    const { pair, load } = await underLoad(storage);
    for (const server of pair) {
      await server.kill().then(() => server.start());
      await load.advance();
    }
    expect(await load.audit(storage)).toEqual([]);
    expect(load.failures.filter((code) => code !== 'no answer')).toEqual([]);
  });

  test('if writes are answered before their commit, kill -9 breaks G2', async () => {
    const storage = file();
    // One transaction stays open, as in a store that writes behind.
    const main = buildWith(
      ['sql/sqlite.js', "this.#prepare('COMMIT').run();", ''],
      ['sql/sqlite.js', "this.#file.inTransaction && this.#file.exec('ROLLBACK')", 'false'],
      ['sql/sqlite.js', 'this.#file.exec(begin);', 'if (!this.#file.inTransaction) this.#file.exec(begin);'],
    );
    const server = await serve(storage);
    const load = await Load.start([server]);
    await server.kill().then(() => server.start({ main }));
    await load.advance();
    await server.kill().then(() => server.start());
    expect((await load.audit(storage, { settleMs: 0 })).join()).toMatch(/G2: u\d+ \S+ is lost/);
  });

  test('G4: out of space, writes fail clearly, reads go on, and nothing is half-applied', async () => {
    const storage = file();
    // No file of the process can grow past 8,000 blocks, which its log soon does.
    const server = await serve(storage, { shell: 'ulimit -f 8000' });
    const load = await Load.start([server]);
    await load.until(() => load.failures.length >= 50);
    expect([...new Set(load.failures)]).toEqual(['unavailable']);
    expect(await until(async () => (await server.send('GET', '/readyz')).body.problems)).toContain('writes_failing');
    await until(async () => (await server.send('GET', '/readyz')).status === 503);
    expect(statSync(`${storage.database}-wal`).size).toBeGreaterThan(4_000_000);
    expect((await server.send('GET', '/v1/programs/p/users/u7')).body.totalDays).toBeGreaterThan(0);

    await server.kill().then(() => server.start({}));
    await load.advance();
    expect(await load.audit(storage)).toEqual([]);
  });
});
