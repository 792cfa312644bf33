// Whether rest days, weeks and friends cost the same at any length of history and any number of users.
import assert from 'node:assert/strict';
import { contest, IN_FLIGHT, median, print, printRates, rateOf, timed, times, whole } from './measure.js';
import { checkIn, idOf, openWithClock, RULES, seed, shuffled, TODAY } from './population.js';

const USERS = 4000;
const DAYS_A_ROUND = 7;
const FRIENDS = 1000;
const HABIT = {
  rest: { weekdays: ['sat', 'sun'] },
  weekGoal: 3,
  rewards: [...RULES.rewards, { id: 'weeks', count: 'week_streak', every: 4, give: { points: 100 } }],
};

export async function habits({ storage, defer }) {
  const contenders = {};
  for (const [name, rules, days] of [
    ['rest days and weeks, 10 days of history', HABIT, 10],
    ['the same, 10 years', HABIT, 3650],
    ['neither, 10 days', RULES, 10],
  ]) {
    const clock = { day: TODAY };
    const { daybit, p } = await openWithClock(await storage(`habits${Object.keys(contenders).length}`), clock);
    defer(() => daybit.close());
    await daybit.programs.put('p', rules);
    await seed(p, { users: USERS, days, density: 0.75 });
    await daybit.archive();
    const users = shuffled(USERS).map(idOf);
    contenders[name] = async () => {
      const rates = [];
      for (; rates.length < DAYS_A_ROUND; clock.day++)
        rates.push(await rateOf(users, IN_FLIGHT, (user) => checkIn(p, user), daybit.flush));
      return median(rates);
    };
    await contenders[name]();
  }
  printRates('Check-ins, MariaDB with Redis', await contest(contenders));
}

export async function friends({ storage, defer }) {
  const sides = {};
  for (const users of [100_000, 1_000_000]) {
    const { daybit, p } = await openWithClock(await storage(`friends_${users}`), { day: TODAY });
    defer(() => daybit.close());
    await seed(p, { users, days: 3, density: 1 });
    await daybit.rebuild();
    const order = shuffled(users);
    let next = 0;
    const circle = () => Array.from({ length: FRIENDS }, () => idOf(order[next++ % users]));
    const msOf = (ask) => async () => {
      const samples = [];
      for (let sample = 0; sample < 30; sample++) {
        const ids = circle();
        const { ms, result } = await timed(() => ask(ids));
        assert.equal(result.length, FRIENDS);
        samples.push(ms);
      }
      return median(samples);
    };
    if (users === 100_000) {
      sides['1,000 concurrent `status` calls'] = msOf((ids) => Promise.all(ids.map((id) => p.status(id))));
      sides['`statuses` of 1,000'] = msOf((ids) => p.statuses(ids));
    }
    sides[`a board among 1,000 of ${whole(users)}`] = msOf(
      async (among) => (await p.leaderboard('streak', { among })).entries,
    );
  }
  const results = Object.entries(await contest(sides, 5)).map(([name, rounds]) => [name, median(rounds)]);
  print('Reads of many users, MariaDB with Redis', [
    ['', 'ms', 'ratio'],
    ...results.map(([name, ms]) => [name, ms.toFixed(1), times(ms / results[0][1])]),
  ]);
}
