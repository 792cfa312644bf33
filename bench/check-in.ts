// Durable check-ins on MariaDB with Redis: through the library, one at a time, and over HTTP.
import assert from 'node:assert/strict';
import { openClassic } from './classic.js';
import { overHttp } from './http.js';
import { contest, drive, IN_FLIGHT, median, print, printRates, ROUNDS, rateOf, times } from './measure.js';
import { checkIn, idOf, openWithClock, seed, shuffled, TODAY } from './population.js';

export const POPULATION = { users: 300_000, days: 30, density: 0.75 };

/** Gives `take(count)`: users who have not been taken yet. */
export function dealer(users) {
  const ids = shuffled(users).map(idOf);
  return (count) => {
    assert.ok(ids.length >= count);
    return ids.splice(-count);
  };
}

export async function checkIns({ storage: newStorage, defer }) {
  const [storage, clock] = [await newStorage('check_in'), { day: TODAY }];
  const { daybit, p } = await openWithClock(storage, clock);
  const classic = await openClassic(storage);
  defer(() => Promise.all([daybit.close(), classic.close()]));
  await seed(p, POPULATION);
  await classic.seed(POPULATION);
  const [ours, theirs] = [dealer(POPULATION.users), dealer(POPULATION.users)];

  // Both sides warm up on the same users, and must agree about them.
  theirs(6000);
  await drive(ours(6000), IN_FLIGHT, async (user, caller) => {
    const [{ status, rewards }, plain] = [
      await p.checkIn(user),
      await classic[caller % 2 ? 'checkIn' : 'tunedCheckIn'](user, TODAY),
    ];
    assert.deepEqual({ streak: status.streak, points: rewards[0].amount }, plain);
  });

  const calls = 45_000;
  const rates = await contest({
    'classic recipe': () => rateOf(theirs(calls), IN_FLIGHT, (user) => classic.checkIn(user, TODAY)),
    'tuned recipe': () => rateOf(theirs(calls), IN_FLIGHT, (user) => classic.tunedCheckIn(user, TODAY)),
    Daybit: () => rateOf(ours(calls), IN_FLIGHT, (user) => checkIn(p, user), daybit.flush),
    'Daybit, idempotency keys': () =>
      rateOf(ours(calls), IN_FLIGHT, (user) => checkIn(p, user, { idempotencyKey: `${user}-${TODAY}` }), daybit.flush),
  });
  printRates(`Durable check-ins, MariaDB with Redis, ${IN_FLIGHT} in flight`, rates);

  const alone = await contest({
    'classic recipe': () => rateOf(theirs(2000), 1, (user) => classic.checkIn(user, TODAY)),
    'tuned recipe': () => rateOf(theirs(2000), 1, (user) => classic.tunedCheckIn(user, TODAY)),
    Daybit: () => rateOf(ours(2000), 1, (user) => checkIn(p, user), daybit.flush),
  });
  const baseline = median(alone['classic recipe']);
  print(`One caller at a time, medians of ${ROUNDS} rounds`, [
    ['', 'ms a call', 'ratio'],
    ...Object.entries(alone).map(([name, rounds]) => [
      name,
      (1000 / median(rounds)).toFixed(2),
      times(baseline / median(rounds)),
    ]),
  ]);

  await daybit.close();
  await overHttp({ storage, defer, day: TODAY + 1, deal: () => dealer(POPULATION.users) });
}
