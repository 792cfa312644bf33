// One build in the `builds` benchmark, as a process of its own. In a shared one, each would pay for the other's garbage.
import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { rateOf } from './measure.js';
import { checkIn, openWithClock, RULES, seed } from './population.js';

const { library, storage, population, day, key } = JSON.parse(process.argv[2]);
const libraryUrl = pathToFileURL(library);
const { daybit, p } = await openWithClock(storage, { day }, (await import(libraryUrl.href)).openDaybit);
// A server sets V8 up when it starts, so it must start before the seeding, as `daybit serve` does before any work.
const { startServer } = key ? await import(new URL('http/server.js', libraryUrl).href) : {};
const server = await startServer?.(daybit, { port: 0, adminKey: key });
if (population) {
  await daybit.programs.put('launch', RULES);
  await seed(p, population);
}
await daybit.flush();

const orders = {
  checkIn({ program, users, inFlight }) {
    const handle = daybit.program(program);
    return rateOf(users, inFlight, (user) => checkIn(handle, user), daybit.flush);
  },
  status({ users, inFlight }) {
    return rateOf(users, inFlight, async (user) => assert.ok((await p.status(user)).totalDays > 0));
  },
  url: () => server.url,
  flush: () => daybit.flush(),
};
process.on('message', async ({ order, ...details }) => process.send({ answer: await orders[order](details) }));
process.send('ready');
