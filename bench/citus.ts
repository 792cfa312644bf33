// What each server spends on a check-in. Two cores cannot show a rate growing with the workers, but they can show this.
import pg from 'pg';
import { openDaybit } from '../dist/index.js';
import { createCitusDatabase, hasCitus, startCitus } from '../test/support/citus.js';
import { sqlCommand, startPostgres } from '../test/support/servers.js';
import { dealer } from './check-in.js';
import { drive, print, timed, times, whole } from './measure.js';
import { checkIn, DAY_MS, idOf, RULES, seed, TODAY } from './population.js';
import { processorTimes } from './processor-time.js';

/** An import skips a user without a day, so everyone has come on these. */
const POPULATION = { users: 320_000, days: 2, density: 1 };
/** Enough to fill a batch for each of the 16 partitions. */
const IN_FLIGHT = 2048;
const CALLS = { warmUp: 20_000, returning: 100_000, mixed: 60_000, fresh: 40_000, folded: 140_000 };
/** In the mixed work, one call in so many is a new user's. */
const NEW_ONE_IN = 50;
const SETTINGS = ['shared_buffers=1GB', 'max_wal_size=4GB'];

/** The first of the servers is the coordinator, or the only one. */
async function startServers(workerCount) {
  if (workerCount === 0) {
    const server = await startPostgres(SETTINGS);
    await sqlCommand(server.url, 'CREATE DATABASE plain');
    return { database: `${server.url}/plain`, nodes: [server], stop: server.stop };
  }
  const { urls, coordinator, workers, stop } = await startCitus(workerCount, SETTINGS);
  return { database: await createCitusDatabase(urls), nodes: [coordinator, ...workers], stop };
}

/** Microseconds for each of `count` check-ins: those that passed, and those that this process and each server worked. */
async function spentOn(count, nodes, work) {
  const pids = nodes.map(({ pid }) => pid);
  const [before, ownBefore] = [processorTimes(pids), process.cpuUsage()];
  const { ms } = await timed(work);
  const { user, system } = process.cpuUsage(ownBefore);
  const servers = processorTimes(pids).map((time, index) => (time - before[index]) / count);
  return { passed: (ms * 1000) / count, node: (user + system) / count, servers };
}

/** Holds the tick while check-ins are made, and then times the folds of them all. */
async function foldBacklog({ database, nodes }, daybit, users) {
  const holder = new pg.Client(database);
  await holder.connect();
  await holder.query("BEGIN; SELECT FROM daybit_counters WHERE name = 'tick' FOR UPDATE");
  await drive(users, IN_FLIGHT, (user) => checkIn(daybit.program('p'), user));
  return spentOn(users.length, nodes, () => holder.query('ROLLBACK').then(daybit.flush)).finally(() => holder.end());
}

async function measure(workerCount, redis) {
  const servers = await startServers(workerCount);
  const daybit = await openDaybit({
    database: servers.database,
    redis,
    redisPrefix: `workers_${workerCount}`,
    now: () => new Date((TODAY + 0.5) * DAY_MS),
    onError: (error) => /holds a lock on the boards/.test(error.message) || console.error(error),
  });
  try {
    await daybit.programs.put('p', RULES);
    const p = daybit.program('p');
    await seed(p, POPULATION);
    // Otherwise the work that the import has left behind would count.
    for (const text of ['VACUUM ANALYZE', 'CHECKPOINT'])
      for (const { url } of servers.nodes) await sqlCommand(`${url}${new URL(servers.database).pathname}`, text);
    daybit.startWorker();

    const take = dealer(POPULATION.users);
    const checkIns = (users) =>
      spentOn(users.length, servers.nodes, () =>
        drive(users, IN_FLIGHT, (user) => checkIn(p, user)).then(daybit.flush),
      );
    let known = POPULATION.users;
    const newUser = () => idOf(known++);
    await checkIns(take(CALLS.warmUp));
    return {
      name: workerCount === 0 ? 'Plain PostgreSQL' : `Citus, ${workerCount} worker${workerCount > 1 ? 's' : ''}`,
      returning: await checkIns(take(CALLS.returning)),
      mixed: await checkIns(take(CALLS.mixed).map((user, index) => (index % NEW_ONE_IN ? user : newUser()))),
      fresh: await checkIns(Array.from({ length: CALLS.fresh }, newUser)),
      fold: await foldBacklog(servers, daybit, take(CALLS.folded)),
    };
  } finally {
    await daybit.close();
    await servers.stop();
  }
}

function printServers(title, results, work) {
  const [plain] = results[0][work].servers;
  const rows = results.map(({ name, [work]: { passed, node, servers } }) => {
    const [first, ...workers] = servers;
    const busiest = Math.max(...servers);
    return [
      name,
      `${first.toFixed(1)} (${times(first / plain)})`,
      workers.map((time) => time.toFixed(1)).join(' '),
      times(busiest / plain),
      whole(1e6 / busiest),
      node.toFixed(0),
      whole(1e6 / passed),
    ];
  });
  const head = [
    '',
    'server or coordinator',
    'workers',
    'busiest',
    'projected a second and core',
    'Node',
    'a second here',
  ];
  print(`${title}: CPU µs for a check-in`, [head, ...rows]);
}

export async function citus({ redisUrl }, workerCounts = ['1', '2', '4']) {
  if (!hasCitus) return console.log('\nCitus is not installed, so its benchmark is left out.');
  const results = [];
  for (const count of [0, ...workerCounts.map(Number)]) results.push(await measure(count, redisUrl));
  printServers('Returning users', results, 'returning');
  printServers(`One new user in ${NEW_ONE_IN}`, results, 'mixed');
  printServers('New users', results, 'fresh');
  print('The fold alone', [
    ['', 'check-ins a second', "in one worker's cores", 'CPU µs: Node', 'servers'],
    ...results.map(({ name, returning, fold }) => {
      const writing = returning.servers.slice(returning.servers.length > 1 ? 1 : 0).reduce((sum, time) => sum + time);
      return [
        name,
        whole(1e6 / fold.passed),
        times(writing / fold.passed),
        fold.node.toFixed(2),
        fold.servers.map((time) => time.toFixed(2)).join(' '),
      ];
    }),
  ]);
}
