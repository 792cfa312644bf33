// Check-ins at ten million users against 300,000, and the bytes that the ten million take. Seeding them takes most of the time.
import { dealer } from './check-in.js';
import { closeContest, drive, IN_FLIGHT, meanRate, printRates, rateOf } from './measure.js';
import { checkIn, openWithClock, seed, TODAY } from './population.js';
import { printTableBytes } from './size.js';

const SIZES = [300_000, 10_000_000];
/** An import skips a user without a day, so everyone has come on these. */
const HISTORY = { days: 2, density: 1 };
const CALLS = 10_000;

async function seeded(storage, users) {
  const { daybit, p } = await openWithClock(storage, { day: TODAY });
  await seed(p, { ...HISTORY, users }).finally(daybit.close);
  return { storage, users };
}

export async function scale({ storage: newStorage, defer }) {
  const databases = [];
  for (const users of SIZES) databases.push(await seeded(await newStorage(`users_${users}`), users));

  const contenders = {};
  for (const { users, storage } of databases) {
    const { daybit, p } = await openWithClock(storage, { day: TODAY });
    defer(daybit.close);
    const take = dealer(users);
    await drive(take(2 * CALLS), IN_FLIGHT, (user) => checkIn(p, user));
    contenders[`${users.toLocaleString('en')} users`] = () =>
      rateOf(take(CALLS), IN_FLIGHT, (user) => checkIn(p, user), daybit.flush);
  }
  printRates('Durable check-ins as users grow, MariaDB with Redis', await closeContest(contenders, 7, 4), meanRate);

  const { users, storage } = databases.at(-1);
  await printTableBytes(storage, users, ['users', 'members', 'ledger']);
}
