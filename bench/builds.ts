// This build against another commit's, which says more about a change than a ratio to the recipe does.
// `builds` runs every work, and `builds:sqlite,http` those that it names.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sqlCommand, startPostgres } from '../test/support/servers.js';
import { dealer } from './check-in.js';
import { openClassic } from './classic.js';
import { openConnection } from './http.js';
import { IN_FLIGHT, meanRate, print, rateOf, times, whole } from './measure.js';
import { buildOther } from './other-build.js';
import { idOf, TODAY } from './population.js';
import { processorTimes } from './processor-time.js';
import { startChild } from './rig.js';

const ROUNDS = 7;
const TURNS = 2;
const WARM_UP_TURNS = 2;
const CALLS = 8000;
/** The calls of a turn, by the number of callers, so that every turn takes about as long. */
const CALLS_OF = { [IN_FLIGHT]: CALLS, 32: 3000, 1: 300 };
/** Enough users for every turn of the three, since nobody checks in twice on a day. */
const POPULATION = { users: 200_000, days: 10, density: 0.75 };

/** Each gives an empty database by name, and the processes of the servers. */
export const storages = {
  mariadb: ({ storage, pids }) => ({ storage, pids: [pids.mysql, pids.redis] }),
  sqlite: ({ folder }) => ({ storage: (name) => ({ database: join(folder, `${name}.db`) }), pids: [] }),
  async postgres({ defer, redisUrl, pids }) {
    const server = await startPostgres();
    defer(server.stop);
    for (const setting of ["shared_buffers = '4GB'", "max_wal_size = '4GB'"])
      await sqlCommand(server.url, `ALTER SYSTEM SET ${setting}`);
    await server.kill();
    await server.start();
    const storage = async (name) => {
      await sqlCommand(server.url, `CREATE DATABASE ${name}`);
      return { database: `${server.url}/${name}`, redis: redisUrl, redisPrefix: name };
    };
    // Without statistics, the release can be given a plan that reads every member for each batch.
    const prepare = (name) => sqlCommand(`${server.url}/${name}`, 'VACUUM ANALYZE');
    return { storage, prepare, pids: [server.pid, pids.redis] };
  },
};

/** A build in a process of its own. It first imports `population`, if given. Given an admin `key`, it also serves HTTP. */
async function startSide(settings, defer) {
  const { child, stop } = await startChild('builds-side.ts', settings);
  let isStopping = false;
  child.on('exit', () => assert.ok(isStopping, `The process of ${settings.library} ended early.`));
  const end = () => {
    isStopping = true;
    return stop();
  };
  defer(end);
  const ask = async (order, details) => {
    child.send({ order, ...details });
    return (await once(child, 'message'))[0].answer;
  };
  return { pid: child.pid, key: settings.key, ask, end, returning: dealer(POPULATION.users) };
}

function throughLibrary(side, program, take, inFlight) {
  return (calls) => side.ask('checkIn', { program, users: take(calls), inFlight });
}

function newUsers() {
  let next = POPULATION.users;
  return (count) => Array.from({ length: count }, () => idOf(next++));
}

async function connectionsTo(side, callers, defer) {
  const url = await side.ask('url');
  const connections = [];
  for (let count = 0; count < callers; count++) connections.push(await openConnection(url, side.key));
  defer(() => Promise.all(connections.map(({ close }) => close())));
  return connections;
}

async function overHttp(side, callers, defer) {
  const connections = await connectionsTo(side, callers, defer);
  const call = async (user, caller) => {
    const reply = await connections[caller].post(`/v1/programs/p/users/${user}/check-ins`);
    assert.ok(reply.startsWith('HTTP/1.1 201'), reply);
  };
  return (calls) => rateOf(side.returning(calls), callers, call, () => side.ask('flush'));
}

/** The same users are read in each round, so after the first they all come from Redis. */
const firstUsers = (count) => Array.from({ length: count }, (_, index) => idOf(index));

async function statusOverHttp(side, callers, defer) {
  const connections = await connectionsTo(side, callers, defer);
  const call = async (user, caller) => {
    const reply = await connections[caller].get(`/v1/programs/p/users/${user}`);
    assert.ok(reply.startsWith('HTTP/1.1 200'), reply);
  };
  return (calls) => rateOf(firstUsers(calls), callers, call);
}

async function loneRecipe({ storage, defer }) {
  const classic = await openClassic(await storage('recipe'));
  defer(classic.close);
  await classic.seed(POPULATION);
  const take = dealer(POPULATION.users);
  return { run: (calls) => rateOf(take(calls), 1, (user) => classic.checkIn(user, TODAY)) };
}

const returning = (side, callers) => throughLibrary(side, 'p', side.returning, callers);

/**
 * `start` gives the function by which a side makes so many calls, and gives their rate. The works `on` one storage share its
 * databases. They run in this order, since those over HTTP take place a day after the others, with the same users.
 */
const works = {
  returning: { title: 'Returning users, MariaDB with Redis', on: 'mariadb', start: returning },
  'returning-32': { title: '32 callers, MariaDB with Redis', on: 'mariadb', callers: 32, start: returning },
  alone: {
    title: 'One caller at a time, MariaDB with Redis',
    on: 'mariadb',
    callers: 1,
    start: returning,
    recipe: loneRecipe,
  },
  'new-program': {
    title: 'Known users in a new program, MariaDB with Redis',
    on: 'mariadb',
    calls: CALLS / 2,
    start: (side, callers) => throughLibrary(side, 'launch', dealer(POPULATION.users), callers),
  },
  'new-users': {
    title: 'New users, MariaDB with Redis',
    on: 'mariadb',
    calls: CALLS / 2,
    start: (side, callers) => throughLibrary(side, 'p', newUsers(), callers),
  },
  status: {
    title: 'Status, from Redis',
    on: 'mariadb',
    calls: 4 * CALLS,
    start: (side, inFlight) => (calls) => side.ask('status', { users: firstUsers(calls), inFlight }),
  },
  http: { title: 'Returning users over HTTP, MariaDB with Redis', on: 'mariadb', isHttp: true, start: overHttp },
  'http-32': {
    title: '32 connections over HTTP, MariaDB with Redis',
    on: 'mariadb',
    isHttp: true,
    callers: 32,
    start: overHttp,
  },
  'status-http': { title: 'Status over HTTP, from Redis', on: 'mariadb', isHttp: true, start: statusOverHttp },
  postgres: { title: 'Returning users, PostgreSQL with Redis', on: 'postgres', start: returning },
  'postgres-32': { title: '32 callers, PostgreSQL with Redis', on: 'postgres', callers: 32, start: returning },
  'postgres-alone': {
    title: 'One caller at a time, PostgreSQL with Redis',
    on: 'postgres',
    callers: 1,
    start: returning,
  },
  sqlite: { title: 'Returning users, SQLite', on: 'sqlite', start: returning },
  'sqlite-32': { title: '32 callers, SQLite', on: 'sqlite', callers: 32, start: returning },
  'sqlite-alone': { title: 'One caller at a time, SQLite', on: 'sqlite', callers: 1, start: returning },
};

/** Short turns, in an order that is reversed each time, so that neither side always meets what the other has left behind. */
async function race(contenders, calls, serverPids) {
  const lanes = Object.entries(contenders).map(([name, { run, pid }]) => ({
    name,
    run,
    pids: pid ? [pid, ...serverPids] : [],
    rates: [],
    spent: [],
  }));
  for (const { run } of lanes) await run(WARM_UP_TURNS * calls);
  for (let turn = 0; turn < ROUNDS * TURNS; turn++) {
    for (const lane of turn % 2 ? lanes.toReversed() : lanes) {
      const before = processorTimes(lane.pids);
      lane.rates.push(await lane.run(calls));
      lane.spent = processorTimes(lane.pids).map((time, index) => (lane.spent[index] ?? 0) + time - before[index]);
    }
  }
  return lanes;
}

function printRace(title, lanes, calls) {
  const baseline = meanRate(lanes[0].rates);
  print(title, [
    ['', 'a second', 'ratio', 'CPU µs a call: Node/SQL/Redis', 'rounds'],
    ...lanes.map(({ name, rates, spent }) => [
      name,
      whole(meanRate(rates)),
      times(meanRate(rates) / baseline),
      spent.map((time) => Math.round(time / calls / rates.length)).join('/'),
      Array.from({ length: ROUNDS }, (_, round) =>
        whole(meanRate(rates.slice(round * TURNS, (round + 1) * TURNS))),
      ).join(' '),
    ]),
  ]);
}

async function raceWork(rig, work, sides, pids) {
  const { title, start, recipe, callers = IN_FLIGHT, calls = CALLS_OF[callers] } = work;
  const contenders = {};
  for (const [name, side] of sides) contenders[name] = { pid: side.pid, run: await start(side, callers, rig.defer) };
  if (recipe) contenders['classic recipe'] = await recipe(rig);
  printRace(title, await race(contenders, calls, pids), calls);
}

/** Each build gets a database of its own, which is seeded once. */
async function raceOn(rig, on, chosen, libraries) {
  const { storage, prepare, pids } = await storages[on](rig);
  const databases = [];
  for (const [index, [name, library]] of Object.entries(libraries).entries())
    databases.push({ name, library, database: `${on}_${index}`, storage: await storage(`${on}_${index}`) });

  let population = POPULATION;
  for (const isHttp of [false, true]) {
    const some = chosen.filter((work) => Boolean(work.isHttp) === isHttp);
    if (some.length === 0) continue;
    const [day, key] = isHttp ? [TODAY + 1, randomUUID()] : [TODAY];
    const starting = databases.map(async ({ name, library, database, storage }) => {
      const side = await startSide({ library, storage, population, day, key }, rig.defer);
      await prepare?.(database);
      return [name, side];
    });
    const sides = await Promise.all(starting);
    population = undefined;
    for (const work of some) await raceWork(rig, work, sides, pids);
    await Promise.all(sides.map(([, side]) => side.end()));
  }
}

export async function builds(rig, names = Object.keys(works)) {
  const unknown = names.find((name) => !Object.hasOwn(works, name));
  if (unknown) throw new Error(`There is no work "${unknown}". Choose from: ${Object.keys(works).join(', ')}.`);
  const { commit, library } = buildOther(rig.folder);
  const libraries = { [commit]: library, 'this build': fileURLToPath(new URL('../dist/index.js', import.meta.url)) };

  const chosen = Object.entries(works).flatMap(([name, work]) => (names.includes(name) ? work : []));
  for (const on of Object.keys(storages)) {
    const some = chosen.filter((work) => work.on === on);
    if (some.length > 0) await raceOn(rig, on, some, libraries);
  }
}
