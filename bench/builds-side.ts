// One build in the `builds` benchmark, as a process of its own. In a shared one, each would pay for the other's garbage.
import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { drive, IN_FLIGHT, rateOf } from './measure.js';
import { checkIn, idOf, openWithClock, RULES, seed, textOf } from './population.js';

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
await warmUp();
await daybit.flush();

/** A server has been running for a while. Without this, a build whose import bypasses its writer would begin with that uncompiled. */
async function warmUp() {
  await daybit.programs.put(`warm-up-${day}`, RULES);
  const program = daybit.program(`warm-up-${day}`);
  const ids = Array.from({ length: 44_000 }, (_, index) => idOf(index));
  await program.importDays(ids.map((user) => ({ user, day: textOf(day - 1) })));
  const call = (user) => checkIn(program, user);
  await drive(ids.splice(0, 20_000), IN_FLIGHT, call);
  await drive(ids.splice(0, 20_000), 32, call);
  await drive(ids, 1, call);
}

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
