// What tasks and purchases cost beside a check-in, and whether a long ledger slows a reversal or the statement.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { openDaybit } from '../dist/index.js';
import { sqlCommand, startPostgres } from '../test/support/servers.js';
import { compareLedgers } from './long-ledgers.js';
import { closeContest, drive, IN_FLIGHT, meanRate, print, rateOf, times, whole } from './measure.js';
import { DAY_MS, idOf, RULES, shuffled, TODAY } from './population.js';
import { processorTimes } from './processor-time.js';

const USERS = 5000;
const EARLIER_KEYS = 3;
/** Each is a day, so these are one cycle of rewards. */
const ROUNDS = 7;
const TURNS = 2;
const SHOP = {
  ...RULES,
  tasks: [{ id: 'share', give: { points: 5 }, per: 'day', limit: 3 }],
  items: [
    { id: 'card', cost: { points: 1 }, give: { cards: 1 } },
    { id: 'mug', cost: { points: 1 }, stock: { total: 1e6 } },
    { id: 'phone', cost: { points: 1 }, stock: { total: 0 } },
  ],
};

/** Each gives its name, the options that open an empty database, and the process of its SQL server. */
const ENGINES = {
  mysql: async ({ storage, pids }) => ({
    name: 'MariaDB with Redis',
    options: await storage('points'),
    pid: pids.mysql,
  }),
  async postgres({ defer, redisUrl }) {
    const { url, stop, pid } = await startPostgres(['shared_buffers=1GB', 'max_wal_size=4GB']);
    defer(stop);
    await sqlCommand(url, 'CREATE DATABASE points');
    const options = { database: `${url}/points`, redis: redisUrl, redisPrefix: 'postgres' };
    return { name: 'PostgreSQL with Redis', options, pid };
  },
  sqlite: ({ folder }) => ({ name: 'SQLite', options: { database: join(folder, 'points.db') } }),
};

async function compareRates(daybit, clock, { name, pid }) {
  await daybit.programs.put('plain', RULES);
  await daybit.programs.put('shop', SHOP);
  const [plain, shop, users] = [daybit.program('plain'), daybit.program('shop'), shuffled(USERS).map(idOf)];
  let keys = 0;
  const key = () => ({ idempotencyKey: `key-${keys++}` });
  await drive(users, IN_FLIGHT, (user) => plain.checkIn(user, key()));
  for (let earlier = 0; earlier < EARLIER_KEYS; earlier++)
    await drive(users, IN_FLIGHT, (user) => shop.grant(user, { points: 100 }, key()));
  await daybit.flush();

  const spent = {};
  const contender = ([work, call, expected = 'recorded']) => {
    const checked = async (user) => {
      const { outcome, reason } = await call(user);
      assert.equal(reason ?? outcome, expected);
    };
    const run = async (round, turn) => {
      clock.day = TODAY + 1 + round;
      const share = users.slice((turn * USERS) / TURNS, ((turn + 1) * USERS) / TURNS);
      const timesSoFar = () => [Object.values(process.cpuUsage()).reduce((a, b) => a + b), ...processorTimes([pid])];
      const before = timesSoFar();
      const rate = await rateOf(share, IN_FLIGHT, checked, daybit.flush);
      spent[work] = timesSoFar().map((time, index) => (spent[work]?.[index] ?? 0) + time - before[index]);
      return rate;
    };
    return [work, run];
  };
  const works = [
    ['checkIn', (user) => plain.checkIn(user, key())],
    ['completeTask', (user) => shop.completeTask(user, 'share', key())],
    ['buy, without stock', (user) => shop.buy(user, 'card', key())],
    ['buy, with stock', (user) => shop.buy(user, 'mug', key())],
    ['buy, sold out', (user) => shop.buy(user, 'phone', key()), 'sold_out'],
  ];
  const results = await closeContest(Object.fromEntries(works.map(contender)), ROUNDS, TURNS);
  print(`Writes with a key, ${name}`, [
    ['', 'a second', 'ratio', 'CPU µs in Node / SQL', 'rounds'],
    ...Object.entries(results).map(([work, rates]) => [
      work,
      whole(meanRate(rates)),
      times(meanRate(rates) / meanRate(results.checkIn)),
      spent[work].map((time) => whole(time / USERS / ROUNDS)).join(' / '),
      rates.map(whole).join(' '),
    ]),
  ]);
}

const COMPARISONS = { rates: compareRates, ledgers: compareLedgers };

/** `parts` can name engines and comparisons. Where it names none of a kind, all of that kind run. */
export async function points(rig, parts = []) {
  const unknown = parts.find((part) => !Object.hasOwn({ ...ENGINES, ...COMPARISONS }, part));
  assert(!unknown, `There is no part "${unknown}". Choose from: ${Object.keys({ ...ENGINES, ...COMPARISONS })}.`);
  const chosen = (all) => {
    const named = parts.filter((part) => Object.hasOwn(all, part));
    return named.length > 0 ? named.map((part) => all[part]) : Object.values(all);
  };
  for (const start of chosen(ENGINES)) {
    const [engine, clock] = [await start(rig), { day: TODAY }];
    const now = () => new Date((clock.day + 0.5) * DAY_MS);
    const daybit = await openDaybit({ ...engine.options, now, onError: console.error });
    try {
      for (const compare of chosen(COMPARISONS)) await compare(daybit, clock, engine);
    } finally {
      await daybit.close();
    }
  }
}
