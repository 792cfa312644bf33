// Daybit's side of the analytics benchmark, as a process of its own, so that its first report is cold.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { openDaybit } from '../dist/index.js';
import { contest, median, timed } from './measure.js';
import { peakMb } from './peak-memory.js';
import { DAY_MS, TODAY, textOf } from './population.js';

const { storage, report, days, cacheBytes, warmRounds, source = 'login', today = TODAY } = JSON.parse(process.argv[2]);
const daybit = await openDaybit({ ...storage, reportCacheBytes: cacheBytes, now: () => new Date(today * DAY_MS) });
const range = { from: textOf(today - days + 1), to: textOf(today) };
const query = { source, ...range };
const run = {
  actives: () => daybit.analytics.count({ active: source, ...range }),
  regulars: () => daybit.analytics.count({ active: source, ...range, atLeast: days >> 2 }),
  daily: () => daybit.analytics.active(query),
  monthly: () => daybit.analytics.active({ ...query, by: 'month' }),
  rolling: () => daybit.analytics.active({ ...query, rolling: 30 }),
  lifecycle: () => daybit.analytics.lifecycle({ ...query, by: 'week' }),
  frequency: () => daybit.analytics.frequency(query),
  retention: () => daybit.analytics.retention({ ...query, periods: days, cohort: 'any', mode: 'on_or_after' }),
  async triangle() {
    const { cohorts } = await daybit.analytics.retention({ ...query, periods: 29, cohort: 'any' });
    return cohorts.map(({ returned }) => returned.filter((users) => users !== null));
  },
  today: async () => (await daybit.analytics.today(source)).users,
}[report];

const stalls = monitorEventLoopDelay({ resolution: 1 });
stalls.enable();
// The monitor sees a stall only between two of its samples.
await sleep(5);
const cold = await timed(run);
await sleep(5);
const { warm } = await contest({ warm: async () => (await timed(run)).ms }, warmRounds);
// Closing frees the whole cache at once, and is no part of a report.
stalls.disable();
await daybit.close();
process.send({
  answer: cold.result,
  coldMs: cold.ms,
  warmMs: median(warm),
  stallMs: stalls.max / 1e6,
  peakMb: peakMb(),
});
