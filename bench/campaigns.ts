// What boosts, pools, expiry and a shared wallet cost, and the jobs that go over every user.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { openDaybit } from '../dist/index.js';
import { dealer } from './check-in.js';
import {
  closeContest,
  drive,
  IN_FLIGHT,
  meanRate,
  percentile,
  print,
  printRates,
  rateOf,
  timed,
  whole,
} from './measure.js';
import { checkIn, DAY_MS, idOf, openWithClock, RULES, seed, shuffled, TODAY, textOf } from './population.js';

const USERS = 40_000;
/** Each is a day, so these are one cycle of rewards. */
const ROUNDS = 7;
const TURNS = 5;
const OWNER = { ...RULES, assets: { points: { expires: { years: 1 } } } };

export function campaignWith(stock) {
  const prizes = [
    { id: 'small', weight: 99, give: { points: [1, 10] } },
    { id: 'phone', weight: 1, give: { phones: 1 }, stock },
  ];
  const steps = RULES.rewards[0].steps.with(6, { points: 20, chest: 1 });
  return {
    wallet: 'main',
    pools: { chest: { prizes, otherwise: { points: 1 } } },
    rewards: [{ ...RULES.rewards[0], steps }],
    boosts: [
      { id: 'double', times: 2, assets: ['points'] },
      { id: 'vip', times: 1.5, tag: 'vip' },
    ],
  };
}

export async function campaigns({ storage, defer, redisBytes }) {
  const contenders = {};
  const bytes = [['', 'bytes']];
  const programs = {
    plain: RULES,
    campaign: campaignWith({ total: 1e6 }),
    'campaign, sold out': campaignWith({ total: 0 }),
  };
  for (const [index, [name, rules]] of Object.entries(programs).entries()) {
    const [clock, before] = [{ day: TODAY }, await redisBytes()];
    const daybit = await openDaybit({
      ...(await storage(`campaign${index}`)),
      now: () => new Date((clock.day + 0.5) * DAY_MS),
    });
    defer(() => daybit.close());
    await daybit.programs.put('main', OWNER);
    await daybit.programs.put('p', rules);
    const [p, users] = [daybit.program('p'), shuffled(USERS).map(idOf)];
    await seed(p, { users: USERS, days: 20, density: 0.95 });
    await daybit.tags.add('vip', users.slice(0, USERS / 10));
    await drive(users, IN_FLIGHT, (user) => checkIn(p, user)).then(daybit.flush);
    contenders[name] = (round, turn) => {
      clock.day = TODAY + 1 + round;
      const share = users.slice((turn * USERS) / TURNS, ((turn + 1) * USERS) / TURNS);
      return rateOf(share, IN_FLIGHT, (user) => checkIn(p, user), daybit.flush);
    };
    bytes.push([name, whole(((await redisBytes()) - before) / USERS)]);
  }
  printRates('Check-ins, MariaDB with Redis', await closeContest(contenders, ROUNDS, TURNS), meanRate);

  const [clock, lots] = [{ day: TODAY }, dealer(500)(500)];
  const { daybit, p } = await openWithClock(await storage('lots'), clock);
  defer(() => daybit.close());
  await daybit.programs.put('p', { ...RULES, assets: { points: { expires: { days: 365 } } } });
  const before = await redisBytes();
  for (; clock.day < TODAY + 366; clock.day++) await drive(lots, IN_FLIGHT, (user) => checkIn(p, user));
  await daybit.archive();
  print('Redis bytes a user', [...bytes, ['366 daily lots', whole(((await redisBytes()) - before) / lots.length)]]);
}

/** Runs a job while one caller keeps checking in. */
async function beside(p, job) {
  const [waits, memory] = [[], []];
  let [isOver, reports] = [false, 0];
  const caller = (async () => {
    for (; !isOver; await sleep(50)) {
      waits.push((await timed(() => p.checkIn(`live${Math.random()}`))).ms);
      memory.push(process.memoryUsage.rss());
    }
  })();
  const { ms, result } = await timed(() => job(() => reports++));
  isOver = true;
  await caller;
  return {
    result,
    row: [(ms / 1000).toFixed(1), whole(Math.max(...memory) / 2 ** 20), whole(reports), whole(percentile(waits, 0.99))],
  };
}

export async function everyUser({ storage }) {
  const rows = [['', 'users', 'seconds', 'peak MB', 'progress reports', "a check-in's p99 ms"]];
  for (const users of [100_000, 1_000_000]) {
    const clock = { day: TODAY };
    const daybit = await openDaybit({
      ...(await storage(`every_${users}`)),
      now: () => new Date((clock.day + 0.5) * DAY_MS),
    });
    await daybit.programs.put('p', { ...RULES, assets: { points: { expires: { days: 0 } } } });
    const [p, live] = [daybit.program('p'), daybit.program('daily')];
    await seed(p, { users, days: 30, density: 0.75 });
    await drive(shuffled(users), IN_FLIGHT, (index) => checkIn(p, idOf(index)));
    await daybit.flush();

    const range = { source: 'p', from: textOf(TODAY - 29), to: textOf(TODAY) };
    const estimated = await beside(live, (onProgress) =>
      daybit.programs.estimate(campaignWith({ total: 10 }), { ...range, onProgress }),
    );
    clock.day++;
    const expired = await beside(live, (onProgress) => daybit.archive({ onProgress }));
    assert.deepEqual([estimated.result.users, expired.result.expiries], [users, users]);
    rows.push(
      ['estimate, 30 days', whole(users), ...estimated.row],
      ['expiries of one day', whole(users), ...expired.row],
    );
    await daybit.close();
  }
  print('Jobs over every user, MariaDB with Redis', rows);
}
