// One build in the `estimate` benchmark, as a process of its own. It first writes `population`, if given.
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { percentile, timed } from './measure.js';
import { peakMb } from './peak-memory.js';
import { DAY_MS, idOf, RULES, TODAY } from './population.js';

const { library, storage, population, estimates = [] } = JSON.parse(process.argv[2]);
const { openDaybit } = await import(pathToFileURL(library).href);
const daybit = await openDaybit({ ...storage, now: () => new Date((TODAY + 0.5) * DAY_MS) });

if (population) {
  await daybit.programs.put('p', RULES);
  // Loaded only here, so that the peak memory of an estimate holds one build.
  const { writePopulation } = await import('./estimate-rows.js');
  await writePopulation(storage.database, population);
  const vips = Array.from({ length: Math.ceil(population.users / 10) }, (_, index) => idOf(10 * index));
  while (vips.length > 0) await daybit.tags.add('vip', vips.splice(0, 10_000));
  await daybit.flush();
}

/** Meanwhile one caller checks in every 50 ms. A wait counts from when the call was due, so a busy event loop shows in it. */
async function measured({ rules, options }) {
  const waits = [];
  let isOver = false;
  const caller = (async () => {
    while (!isOver) {
      const { ms } = await timed(() => sleep(50).then(() => daybit.program('daily').checkIn(`live${Math.random()}`)));
      waits.push(ms - 50);
    }
  })();
  const { ms, result } = await timed(() => daybit.programs.estimate(rules, options));
  isOver = true;
  await caller;
  return { answer: result, ms, waitMs: percentile(waits, 0.99), peakMb: peakMb() };
}

const results = [];
await daybit.program('daily').checkIn('first');
for (const estimate of estimates) results.push(await measured(estimate));
await daybit.close();
process.send(results);
