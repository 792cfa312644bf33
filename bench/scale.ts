import { dealer } from './check-in.js';
import { contest, IN_FLIGHT, printRates, rateOf } from './measure.js';
import { checkIn, openWithClock, seed, TODAY } from './population.js';

export async function scale({ storage, defer }) {
  const contenders = {};
  for (const users of [300_000, 3_000_000]) {
    const { daybit, p } = await openWithClock(await storage(`users_${users}`), { day: TODAY });
    defer(daybit.close);
    await seed(p, { users, days: 3, density: 1 });
    const take = dealer(users);
    contenders[`${users.toLocaleString('en')} users`] = () =>
      rateOf(take(90_000), IN_FLIGHT, (user) => checkIn(p, user), daybit.flush);
  }
  printRates('Durable check-ins as users grow, MariaDB with Redis', await contest(contenders));
}
