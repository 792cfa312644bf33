// Reads one segment in a process of its own, so that the memory and the stalls are those of the reading.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { openDaybit } from '../dist/index.js';
import { timed } from './measure.js';
import { peakMb } from './peak-memory.js';
import { DAY_MS, TODAY } from './population.js';

const { storage, segment } = JSON.parse(process.argv[2]);
const daybit = await openDaybit({ ...storage, now: () => new Date((TODAY + 0.5) * DAY_MS) });
await daybit.analytics.count({ active: 'p', on: 'today' });
const idleMb = peakMb();

const stalls = monitorEventLoopDelay({ resolution: 1 });
stalls.enable();
// The monitor sees a stall only between two of its samples.
await sleep(5);
const before = process.cpuUsage();
const { ms, result } = await timed(() => daybit.analytics.count(segment));
const { user, system } = process.cpuUsage(before);
await sleep(5);
stalls.disable();
await daybit.close();
process.send({ users: result, ms, ownMicros: user + system, stallMs: stalls.max / 1e6, idleMb, peakMb: peakMb() });
