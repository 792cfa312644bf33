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

const POPULATION = { users: 260_000, days: 10, density: 0.75 };
const ROUNDS = 7;
const TURNS = 4;
const CALLS = 8000;
const LONE_CALLS = 300;

/** Each gives an empty database by name, and the processes of the servers. */
const storages = {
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

/** A build with the population in a database of its own. Given an admin `key`, it also serves HTTP. */
async function startSide(library, storage, key, defer) {
  const { child, stop } = await startChild('builds-side.ts', { library, storage, population: POPULATION, key });
  let isStopping = false;
  child.on('exit', () => assert.ok(isStopping, `The process of ${library} ended early.`));
  defer(() => {
    isStopping = true;
    return stop();
  });
  const ask = async (order, details) => {
    child.send({ order, ...details });
    return (await once(child, 'message'))[0].answer;
  };
  return { pid: child.pid, key, ask, returning: dealer(POPULATION.users) };
}

function throughLibrary(side, program, take, inFlight = IN_FLIGHT) {
  return (calls) => side.ask('checkIn', { program, users: take(calls), inFlight });
}

function newUsers() {
  let next = POPULATION.users;
  return (count) => Array.from({ length: count }, () => idOf(next++));
}

async function connectionsTo(side, defer) {
  const url = await side.ask('url');
  const connections = [];
  for (let count = 0; count < IN_FLIGHT; count++) connections.push(await openConnection(url, side.key));
  defer(() => Promise.all(connections.map(({ close }) => close())));
  return connections;
}

async function overHttp(side, defer) {
  const connections = await connectionsTo(side, defer);
  const call = async (user, caller) => {
    const reply = await connections[caller].post(`/v1/programs/p/users/${user}/check-ins`);
    assert.ok(reply.startsWith('HTTP/1.1 201'), reply);
  };
  return (calls) => rateOf(side.returning(calls), IN_FLIGHT, call, () => side.ask('flush'));
}

/** The same users are read in each round, so after the first they all come from Redis. */
const firstUsers = (count) => Array.from({ length: count }, (_, index) => idOf(index));

async function statusOverHttp(side, defer) {
  const connections = await connectionsTo(side, defer);
  const call = async (user, caller) => {
    const reply = await connections[caller].get(`/v1/programs/p/users/${user}`);
    assert.ok(reply.startsWith('HTTP/1.1 200'), reply);
  };
  return (calls) => rateOf(firstUsers(calls), IN_FLIGHT, call);
}

async function loneRecipe({ storage, defer }) {
  const classic = await openClassic(await storage('recipe'));
  defer(classic.close);
  await classic.seed(POPULATION);
  const take = dealer(POPULATION.users);
  return { run: (calls) => rateOf(take(calls), 1, (user) => classic.checkIn(user, TODAY)) };
}

const returning = (side) => throughLibrary(side, 'p', side.returning);

/** `start` gives the function by which a side makes so many calls, and gives their rate. Works with one `database` share it. */
const works = {
  returning: { title: 'Returning users, MariaDB with Redis', on: 'mariadb', database: 'library', start: returning },
  alone: {
    title: 'One caller at a time, MariaDB with Redis',
    on: 'mariadb',
    database: 'library',
    calls: LONE_CALLS,
    start: (side) => throughLibrary(side, 'p', side.returning, 1),
    recipe: loneRecipe,
  },
  'new-program': {
    title: 'Known users in a new program, MariaDB with Redis',
    on: 'mariadb',
    database: 'library',
    calls: CALLS / 2,
    start: (side) => throughLibrary(side, 'launch', dealer(POPULATION.users)),
  },
  'new-users': {
    title: 'New users, MariaDB with Redis',
    on: 'mariadb',
    database: 'library',
    calls: CALLS / 2,
    start: (side) => throughLibrary(side, 'p', newUsers()),
  },
  http: { title: 'Returning users over HTTP, MariaDB with Redis', on: 'mariadb', database: 'http', start: overHttp },
  status: {
    title: 'Status, from Redis',
    on: 'mariadb',
    database: 'library',
    calls: 4 * CALLS,
    start: (side) => (calls) => side.ask('status', { users: firstUsers(calls), inFlight: IN_FLIGHT }),
  },
  'status-http': { title: 'Status over HTTP, from Redis', on: 'mariadb', database: 'http', start: statusOverHttp },
  postgres: { title: 'Returning users, PostgreSQL with Redis', on: 'postgres', database: 'postgres', start: returning },
  sqlite: { title: 'Returning users, SQLite', on: 'sqlite', database: 'sqlite', start: returning },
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
  for (const { run } of lanes) await run(2 * calls);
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

export async function builds(rig, names = Object.keys(works)) {
  const unknown = names.find((name) => !Object.hasOwn(works, name));
  if (unknown) throw new Error(`There is no work "${unknown}". Choose from: ${Object.keys(works).join(', ')}.`);
  const { commit, library } = buildOther(rig.folder);
  const libraries = { [commit]: library, 'this build': fileURLToPath(new URL('../dist/index.js', import.meta.url)) };

  const startSides = async ({ on, database }) => {
    const { storage, prepare, pids } = await storages[on](rig);
    const sides = Object.entries(libraries).map(async ([name, path], index) => {
      const key = database === 'http' ? randomUUID() : undefined;
      const side = await startSide(path, await storage(`${database}_${index}`), key, rig.defer);
      await prepare?.(`${database}_${index}`);
      return [name, side];
    });
    return { sides: await Promise.all(sides), pids };
  };

  const started = {};
  for (const work of names.map((name) => works[name])) {
    const { title, database, start, recipe, calls = CALLS } = work;
    started[database] ??= await startSides(work);
    const { sides, pids } = started[database];
    const contenders = {};
    for (const [name, side] of sides) contenders[name] = { pid: side.pid, run: await start(side, rig.defer) };
    if (recipe) contenders['classic recipe'] = await recipe(rig);
    printRace(title, await race(contenders, calls, pids), calls);
  }
}
