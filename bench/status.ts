import assert from 'node:assert/strict';
import { openClassic } from './classic.js';
import { contest, IN_FLIGHT, printRates, rateOf } from './measure.js';
import { idOf, openWithClock, seed, shuffled, TODAY } from './population.js';

const POPULATION = { users: 300_000, days: 30, density: 1 };

export async function statusReads({ storage: newStorage, defer }) {
  const storage = await newStorage('status');
  const { daybit, p } = await openWithClock(storage, { day: TODAY });
  const classic = await openClassic(storage);
  defer(() => Promise.all([daybit.close(), classic.close()]));
  await seed(p, POPULATION);
  await classic.seed(POPULATION);
  // Redis was started anew as the number of users grew, so the earliest are not in it yet.
  await daybit.rebuild();

  const users = shuffled(POPULATION.users).map(idOf);
  const reads = (count, streakOf) =>
    rateOf(users.slice(0, count), IN_FLIGHT, async (user) => assert.equal(await streakOf(user), 30));
  const { cacheMisses } = daybit.stats();
  const rates = await contest({
    'GETBIT loop': () => reads(20_000, (user) => classic.streakByLoop(user, TODAY - 1)),
    'BITFIELD, streak alone': () => reads(150_000, (user) => classic.streakByBitfield(user, TODAY - 1)),
    'Daybit, whole status': () => reads(150_000, async (user) => (await p.status(user)).streak),
  });
  assert.equal(daybit.stats().cacheMisses, cacheMisses);
  printRates(`Status from Redis, 30-day streaks, ${IN_FLIGHT} in flight`, rates);
}
