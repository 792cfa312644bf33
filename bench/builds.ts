// This build against another commit's, which says more about a change than a ratio to the recipe does.
import { dealer } from './check-in.js';
import { closeContest, drive, IN_FLIGHT, meanRate, printRates, rateOf } from './measure.js';
import { buildOther } from './other-build.js';
import { checkIn, idOf, openWithClock, seed, TODAY } from './population.js';

const POPULATION = { users: 240_000, days: 10, density: 0.75 };
const ROUNDS = 7;
const TURNS = 4;
const CALLS = 8000;

export async function builds({ storage, defer, folder }) {
  const { commit, library } = buildOther(folder);
  const other = await import(library);
  const sides = {};
  for (const [name, open] of [
    [commit, other.openDaybit],
    ['this build', undefined],
  ]) {
    const side = await openWithClock(await storage(open ? 'other' : 'ours'), { day: TODAY }, open);
    defer(() => side.daybit.close());
    await seed(side.p, POPULATION);
    sides[name] = { ...side, returning: dealer(POPULATION.users), nextNew: POPULATION.users };
    await drive(sides[name].returning(6000), IN_FLIGHT, (user) => checkIn(side.p, user));
  }

  const race = async (title, usersOf, inFlight = IN_FLIGHT) => {
    const runs = Object.entries(sides).map(([name, side]) => [
      name,
      () => rateOf(usersOf(side), inFlight, (user) => checkIn(side.p, user), side.daybit.flush),
    ]);
    printRates(`${title}, MariaDB with Redis`, await closeContest(Object.fromEntries(runs), ROUNDS, TURNS), meanRate);
  };
  await race('Check-ins of returning users', ({ returning }) => returning(CALLS));
  await race('Check-ins of new users', (side) => Array.from({ length: CALLS / 2 }, () => idOf(side.nextNew++)));
  await race('One caller at a time', ({ returning }) => returning(300), 1);
}
