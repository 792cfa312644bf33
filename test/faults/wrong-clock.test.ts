// A process whose own clock is wrong, beside one whose clock is right.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { tables } from '../../src/sql/tables.js';
import { redisContents } from '../support/redis.js';
import { addDays, rejectsWith } from '../support/scenario.js';
import { createDatabaseOn, onStorages, open, query } from '../support/storage.js';
import { until } from '../support/until.js';

const MINUTE_MS = 60_000;
const DAY_MS = 1440 * MINUTE_MS;
const today = () => new Date().toISOString().slice(0, 10);

/** Gives `call(name, ...args)`, for one call at a time. */
function startProcess() {
  const child = fork(new URL('../fixtures/shifted-clock.mjs', import.meta.url), { execArgv: [] });
  onTestFinished(() => Promise.all([once(child, 'exit'), child.kill('SIGKILL')]));
  return async (name, ...args) => {
    child.send({ name, args });
    const [{ value, error }] = await once(child, 'message');
    if (error) throw error;
    return value;
  };
}

/** Mei has a streak, and points that last another week. */
async function withMei(storage) {
  const options = await storage.fresh();
  const daybit = await open(options);
  await daybit.programs.put('p', {});
  const p = daybit.program('p');
  await p.checkIn('mei');
  await p.grant('mei', { points: 100 }, { lastDay: addDays(today(), 7) });
  await daybit.flush();
  return { daybit, p, options };
}

async function everythingIn(options) {
  const rows = [];
  for (const { name, key } of Object.values(tables))
    rows.push(await query(options.database, `SELECT * FROM ${name} ORDER BY ${key}`));
  const keys = options.redis ? await redisContents(options) : [];
  return [rows, keys.sort((a, b) => a.key.localeCompare(b.key))];
}

const WRITES = [
  ['p.checkIn', 'mei'],
  ['p.checkIn', 'newcomer'],
  ['p.enqueueCheckIn', 'mei'],
  ['p.importDays', [{ user: 'kai', day: '2026-01-01' }]],
  ['track', 'login', 'mei'],
  ['room.heartbeat', 'mei'],
  ['tags.add', 'vip', ['mei']],
  ['users.erase', 'mei'],
  ['programs.put', 'q', {}],
  ['keys.create', { role: 'read' }],
  ['tokens.issue', { user: 'mei', can: ['read'], programs: ['p'] }],
  ['tokens.revoke', 'mei'],
  ['flush'],
  ['archive'],
  ['rebuild'],
  ['verify', { repair: true }],
];

onStorages(['mysql+redis', 'postgres+redis', 'citus+redis'], (storage) => {
  test('a process whose clock is wrong writes nothing, runs no job and says why, until it is right again', async () => {
    const { p, options } = await withMei(storage);
    const call = startProcess();
    await call('open', options);
    const before = await everythingIn(options);

    await call('shift', 45 * DAY_MS);
    await call('startWorker');
    for (const write of WRITES) await rejectsWith(call(...write), 'unavailable', /clock is 45 days ahead of the SQL/);
    expect((await call('p.status', 'mei')).totalDays).toBe(1);
    expect(await call('health')).toMatchObject({ ok: false, sql: { ok: true }, problems: [{ code: 'clock_wrong' }] });
    expect(await call('errors')).toEqual([expect.stringContaining('45 days ahead')]);
    await call('shift', -6 * MINUTE_MS);
    await rejectsWith(call('p.checkIn', 'mei'), 'unavailable', /6 minutes behind/);
    expect(await everythingIn(options)).toEqual(before);

    await call('shift', 4 * MINUTE_MS);
    expect((await call('p.grant', 'mei', { points: 1 })).status.balances).toEqual({ points: 101 });
    expect(await call('health')).toMatchObject({ ok: true, problems: [] });
    await call('p.enqueueCheckIn', 'kai');
    await until(async () => (await p.status('kai')).totalDays === 1);
  });

  test('a process that starts with a wrong clock reads, but makes no database', async () => {
    const { options } = await withMei(storage);
    const call = startProcess();
    await call('shift', 5 * DAY_MS);
    const database = await createDatabaseOn(storage.name.split('+')[0]);
    await rejectsWith(call('open', { database }), 'unavailable', /5 days ahead/);
    await expect(query(database, 'SELECT * FROM daybit_migrations')).rejects.toThrow(/exist/);
    await call('open', options);
    expect(await call('errors')).toEqual([expect.stringContaining('5 days ahead')]);
    expect((await call('p.status', 'mei')).balances).toEqual({ points: 100 });
  });
});

onStorages(['sqlite'], (storage) => {
  test('after the clock has jumped ahead and back, a repair undoes what the jobs did early', async () => {
    const { daybit, p, options } = await withMei(storage);
    await daybit.webhooks.handle('crm', () => {}, { types: ['streak_lost', 'grant'] });
    const rowsOf = (table) => query(options.database, `SELECT * FROM daybit_${table}`);
    const call = startProcess();
    await call('open', options);
    await call('shift', 75 * DAY_MS);
    await call('p.grant', 'kai', { points: 1 });
    await call('p.checkIn', 'kai');
    await call('p.revoke', 'kai', addDays(today(), 75));
    await call('archive');
    await call('startWorker');
    await until(async () => (await rowsOf('deliveries')).length === 2);
    await call('close');
    expect((await p.leaderboard('streak')).entries).toEqual([]);

    await daybit.verify({ repair: true });
    expect((await daybit.verify()).problems).toEqual([]);
    expect((await p.leaderboard('streak')).entries).toEqual([{ rank: 1, user: 'mei', score: 1 }]);
    expect((await daybit.health()).archive.through < today().slice(0, 7)).toBe(true);
    expect((await p.status('mei')).balances).toEqual({ points: 100 });
    // Kai's grant, and the one that gives Mei her points back.
    const deliveries = (await rowsOf('deliveries')).map((row) => [JSON.parse(row.body).type, row.due_ms <= Date.now()]);
    expect(deliveries).toEqual(Array(2).fill(['grant', true]));
    expect(await rowsOf('streak_ends')).toMatchObject([{ slot: 0, due_ms: 0 }]);
  });
});
