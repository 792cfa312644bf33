import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { onStorages } from '../support/storage.js';
import { until } from '../support/until.js';
import { failure, serve, U } from './client.js';

/** Stands between Daybit and one of the test's servers, counts what is sent, and can cut the line. */
async function relayTo(address) {
  const [target, sockets] = [new URL(address), new Set()];
  const relay = { isUp: true, sends: 0, cutsAfter: null };
  const server = createServer((near) => {
    if (!relay.isUp) return near.destroy();
    const far = connect(Number(target.port), target.hostname);
    for (const socket of [near, far]) sockets.add(socket.setNoDelay().on('error', () => {}));
    near.on('data', (bytes) => {
      relay.sends++;
      if (!relay.cutsAfter?.test(bytes.toString('latin1'))) return;
      relay.cutsAfter = null;
      // The server gets the message, and its answer is lost.
      far
        .unpipe(near)
        .once('data', () => near.destroy())
        .resume();
    });
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    relay.isUp = false;
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => cut() ?? void server.close());
  return Object.assign(relay, { cut, url: address.replace(`:${target.port}`, `:${server.address().port}`) });
}

async function serveThroughRelays(storage, options) {
  const fresh = await storage.fresh();
  const [sql, redis] = [await relayTo(fresh.database), await relayTo(fresh.redis)];
  const relayed = { fresh: async () => ({ ...fresh, database: sql.url, redis: redis.url }) };
  return { ...(await serve({ storage: relayed, ...options })), sql, redis };
}

const queued = { prefer: 'respond-async' };

onStorages(['mysql+redis'], (storage) => {
  test('while SQL is down, keys and tokens work and the queue accepts', async () => {
    const { call, daybit, p, token, sql, log } = await serveThroughRelays(storage);
    const { key } = await daybit.keys.create({ role: 'write' });
    expect((await call('GET /readyz', undefined, { key: null })).status).toBe(200);
    sql.cut();
    await until(async () => (await call('GET /readyz', undefined, { key: null })).status === 503);
    expect((await call('GET /healthz', undefined, { key: null })).status).toBe(200);
    expect((await call('GET /metrics')).body).toMatch(/^daybit_sql_up 0$/m);

    const asUser = await token(['check_in']);
    const refused = await call(`POST ${U}/check-ins`, undefined, { key });
    expect([refused, refused.headers.get('retry-after')]).toMatchObject([
      failure(503, 'unavailable', /127\.0\.0\.1/),
      '1',
    ]);
    expect(await call(`POST ${U}/check-ins`, undefined, { key: asUser })).toMatchObject(
      failure(503, 'unavailable', /^(?!.*127\.0\.0\.1)/),
    );
    expect(log[0]).toMatchObject({ level: 50, code: 'unavailable' });
    expect((await call(`GET ${U}`, undefined, { key: `dbk_${'x'.repeat(43)}` })).status).toBe(401);
    expect((await call(`POST ${U}/check-ins`, undefined, { key: asUser, headers: queued })).status).toBe(202);
    expect((await call('POST /v1/programs/p/users/bo/check-ins', undefined, { key, headers: queued })).status).toBe(
      202,
    );

    sql.isUp = true;
    daybit.startWorker();
    await until(async () => (await p.status('mei')).checkedInToday && (await p.status('bo')).checkedInToday, 30_000);
  });

  test('a commit whose answer is lost is 504, and the same key then gives its result', async () => {
    const { call, p, sql } = await serveThroughRelays(storage);
    const grant = () => call(`POST ${U}/grants`, { amounts: { gems: 5 } }, { headers: { 'idempotency-key': 'k' } });
    sql.cutsAfter = /INSERT INTO daybit_ledger.*COMMIT/s;
    expect(await grant()).toMatchObject(failure(504, 'outcome_unknown', /same idempotency key/));
    expect(await grant()).toMatchObject({ status: 201, body: { replayed: true } });
    expect((await p.status('mei', { consistent: true })).balances).toEqual({ gems: 5 });
  });

  test('while Redis is down, a check-in that prefers the queue is recorded at once', async () => {
    const { call, redis } = await serveThroughRelays(storage);
    redis.cut();
    expect((await call(`POST ${U}/check-ins`, undefined, { headers: queued })).status).toBe(201);
    expect((await call('GET /readyz')).status).toBe(200);
    expect((await call('GET /v1/health')).body).toMatchObject({ ok: true, redis: { ok: false } });
  });

  test('neither valid keys nor a flood of wrong ones ask SQL for each check', async () => {
    const { daybit, sql } = await serveThroughRelays(storage);
    const { key } = await daybit.keys.create({ role: 'read' });
    const before = sql.sends;
    for (let n = 0; n < 1000; n++) expect(await daybit.keys.verify(key)).not.toBeNull();
    const wrong = Array.from({ length: 5000 }, () =>
      daybit.keys.verify(`dbk_${randomBytes(32).toString('base64url')}`),
    );
    expect(new Set(await Promise.all(wrong))).toEqual(new Set([null]));
    expect(sql.sends - before).toBeLessThan(50);
  });
});
