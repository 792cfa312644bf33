// G17: a day's places have no gap and no tie. And G8: a counter that is stuck holds up only those who need it.
import { expect, test } from 'vitest';
import { collect, crowd, rejectsWith, stage } from '../support/scenario.js';
import { onStorages, open } from '../support/storage.js';
import { until } from '../support/until.js';
import { holdLock } from './hold-lock.js';
import { buildWith, serve } from './processes.js';
import { startProxy } from './proxy.js';

const CLIENTS = 16;
const USERS = crowd(320);
/** The servers go by the real clock, so the program's day is made to turn half a day from now. */
const rulesOfNow = () => ({ places: true, dayStart: `${(new Date().getUTCHours() + 12) % 24}:00`.padStart(5, '0') });

/** A call whose server was killed goes to the next one, as a caller's would. */
async function checkIn(alive, user, firstServer) {
  let server = firstServer;
  const answer = await until(async () => {
    const reply = await alive[server++ % alive.length].send('POST', `/v1/programs/p/users/${user}/check-ins`);
    return reply.status !== 0 && reply.status !== 503 && reply;
  }, 60_000);
  expect([200, 201], JSON.stringify(answer.body)).toContain(answer.status);
  return answer.body;
}

/** Sends each user's tap to two of the servers, kills all but one meanwhile, and gives every way in which the places are wrong. */
async function race(options, startServers) {
  const daybit = await open(options);
  await daybit.programs.put('p', rulesOfNow());
  const p = daybit.program('p');
  // The others are new, and so go through batches of their own.
  await Promise.all(USERS.filter((_, index) => index % 2).map((user) => p.grant(user, { gems: 1 })));

  const alive = await startServers();
  const told = [];
  let next = 0;
  const client = async () => {
    for (let index = next++; index < USERS.length; index = next++)
      told.push(...(await Promise.all([0, 1].map((offset) => checkIn(alive, USERS[index], index + offset)))));
  };
  const killer = async () => {
    for (const share of [0.4, 0.6, 0.8].slice(0, alive.length - 1)) {
      await until(() => next >= share * USERS.length, 90_000);
      await alive.pop().kill();
    }
  };
  await Promise.all([killer(), ...Array.from({ length: CLIENTS }, client)]);

  const stored = await collect(p.entries({ from: '2000-01-01', to: '2199-12-31' }));
  const placeOf = new Map(stored.flatMap(({ user, entry }) => (entry.place ? [[user, entry.place]] : [])));
  const places = [...placeOf.values()].sort((a, b) => a - b);
  await daybit.flush();
  const board = (await p.leaderboard('today', { limit: 100 })).entries;
  return [
    places.length < USERS.length && 'a user has no place',
    new Set(places).size < places.length && 'tie',
    places.at(-1) > places.length && 'gap',
    told.some(({ status, place = status.place }) => place !== placeOf.get(status.user)) && 'a caller was told another',
    (board.length < 100 || board.some(({ user, rank }, at) => rank !== at + 1 || rank !== placeOf.get(user))) &&
      'board',
    ...(await daybit.verify()).problems.map(({ detail }) => detail),
  ].filter(Boolean);
}

onStorages(['sqlite', 'mysql+redis', 'postgres+redis', 'citus+redis'], (storage) => {
  /** The last server to be started dies first: when it has raised the counter, and has stored nothing else. */
  async function startFour(options) {
    if (storage.engine === 'sqlite') return Promise.all([1, 2, 3, 4].map(() => serve(options)));
    const proxy = await startProxy(options.database);
    const four = await Promise.all(
      [options, options, options, { ...options, database: proxy.url }].map((own) => serve(own)),
    );
    let raised = 0;
    proxy.onRequest = (text) => {
      if (!text.includes('INSERT INTO daybit_stock') || ++raised < 3) return false;
      four.at(-1)?.kill();
      return 'drop reply';
    };
    return [...four];
  }

  test('places have no gap and no tie from four servers that are killed meanwhile', async () => {
    const options = await storage.fresh();
    expect(await race(options, () => startFour(options))).toEqual([]);
  });
});

onStorages(['postgres'], (storage) => {
  test('the race finds a tie if the counter is read before it is locked', async () => {
    const options = await storage.fresh();
    const readFirst = '((await readLastPlaces(tx, source, [day])).get(day) ?? 0) + count';
    const main = buildWith(
      ['sql/places.js', 'tx.setLockWait?.(COUNTER_WAIT_SECONDS);', `const last = ${readFirst};`],
      ['sql/places.js', 'return row.won;', 'return last;'],
    );
    expect(await race(options, () => Promise.all([1, 2].map(() => serve(options, { main }))))).toContain('tie');
  });
});

onStorages(['mysql', 'postgres', 'citus+redis'], (storage) => {
  test('a locked counter fails only the check-ins that need a place, and they go on once it is free', async () => {
    const { daybit, p, options } = await stage(storage, { places: true });
    await daybit.programs.put('other', { places: true });
    const other = daybit.program('other');
    await p.checkIn('early');
    await Promise.all(crowd(20).map((user) => p.grant(user, { gems: 1 })));
    const release = await holdLock(options.database, "SELECT won FROM daybit_stock WHERE pool = 'places'");

    let failed = 0;
    const stuck = ['u0', 'newcomer'].map((user) =>
      rejectsWith(p.checkIn(user), 'unavailable', /lock on the places of p/).then(() => failed++),
    );
    const given = await Promise.all([...crowd(19, 'new'), 'u1'].map((user) => other.checkIn(user)));
    expect(new Set(given.map(({ place }) => place))).toEqual(new Set(given.map((_, index) => index + 1)));
    expect(await p.checkIn('early', { idempotencyKey: 'k' })).toMatchObject({ outcome: 'duplicate' });
    expect(await p.grant('u2', { gems: 1 })).toMatchObject({ outcome: 'recorded' });
    expect(failed).toBe(0);
    await Promise.all(stuck);
    expect((await daybit.health()).problems.map(({ code }) => code)).toContain('writes_failing');

    const waiting = p.checkIn('u3');
    await release();
    expect([(await waiting).place, (await p.checkIn('newcomer')).place]).toEqual([2, 3]);
    expect((await daybit.verify()).problems).toEqual([]);
  });
});
