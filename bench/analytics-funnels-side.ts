// Daybit's side of the benchmark of funnels, as a process of its own, whose event loop nothing else holds up.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { openDaybit } from '../dist/index.js';
import { contest, timed } from './measure.js';
import { DAY_MS, TODAY, textOf } from './population.js';

const ROUNDS = 9;

const { storage, cacheBytes, days, steps, week } = JSON.parse(process.argv[2]);
const daybit = await openDaybit({ ...storage, reportCacheBytes: cacheBytes, now: () => new Date(TODAY * DAY_MS) });
const { analytics } = daybit;
const [source] = steps;
const range = { from: textOf(TODAY - days + 1), to: textOf(TODAY) };
const reports = {
  triangle: async () => (await analytics.retention({ source, ...range, periods: days - 1, cohort: 'any' })).mean,
  funnel: async () => (await analytics.funnel({ steps, ...range, withinDays: week })).steps.map(({ users }) => users),
  dropOff: async () => (await analytics.dropOff({ source, ...range, length: week })).map(({ reached }) => reached),
  inARow: () => analytics.count({ active: source, ...range, inARow: week }),
};

async function measured(report) {
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  // The monitor sees a stall only between two of its samples.
  await sleep(5);
  const before = process.cpuUsage();
  const { ms, result } = await timed(report);
  const { user, system } = process.cpuUsage(before);
  await sleep(5);
  stalls.disable();
  return { answer: result, ms, processorMs: (user + system) / 1000, stallMs: stalls.max / 1e6 };
}

for (const report of Object.values(reports)) await report();
const contenders = Object.entries(reports).map(([name, report]) => [name, () => measured(report)]);
const results = await contest(Object.fromEntries(contenders), ROUNDS);
await daybit.close();
process.send(results);
