// A segment by streak or balance, against checking the same users in. `segments:100000` sets the number of users.
import assert from 'node:assert/strict';
import { contest, drive, IN_FLIGHT, median, print, timed, whole } from './measure.js';
import { checkIn, idOf, openWithClock, shuffled, TODAY } from './population.js';
import { processorTimes } from './processor-time.js';
import { startChild } from './rig.js';

/** Everybody is in both, which is the most work. */
const SEGMENTS = {
  'a segment by streak': { streak: 'p', atLeast: 2 },
  'a segment by balance': { balance: 'p', asset: 'points', atLeast: 3 },
};

export async function segments({ storage: newStorage, defer, pids }, [size = 1_000_000] = []) {
  const users = Number(size);
  assert(Number.isInteger(users) && users > 0, `"${size}" is no number of users. Write it as segments:100000.`);
  const storage = await newStorage('segments');
  const clock = { day: TODAY - 1 };
  const { daybit, p } = await openWithClock(storage, clock);
  defer(() => daybit.close());

  async function withServerTime(work) {
    const serverMicros = () => processorTimes([pids.mysql, pids.redis]).reduce((sum, micros) => sum + micros);
    const before = serverMicros();
    return { ...(await work()), serverMicros: serverMicros() - before };
  }

  const ids = shuffled(users).map(idOf);
  async function checkAllIn() {
    const before = process.cpuUsage();
    const { ms } = await timed(() => drive(ids, IN_FLIGHT, (user) => checkIn(p, user)).then(daybit.flush));
    const { user, system } = process.cpuUsage(before);
    return { ms, ownMicros: user + system };
  }
  const first = await withServerTime(checkAllIn);
  clock.day = TODAY;
  const second = await withServerTime(checkAllIn);

  async function read(segment) {
    const { message, stop } = await startChild('segments-reader.ts', { storage, segment });
    await stop();
    assert.equal(message.users, users);
    return message;
  }
  const readers = Object.entries(SEGMENTS).map(([name, segment]) => [name, () => withServerTime(() => read(segment))]);
  const results = {
    'their first check-ins': [first],
    'their second check-ins': [second],
    ...(await contest(Object.fromEntries(readers))),
  };

  const fasterMs = Math.min(first.ms, second.ms);
  const rows = Object.entries(results).map(([name, runs]) => {
    const middle = (field) => median(runs.map((run) => run[field]));
    const highest = (field) => (field in runs[0] ? whole(Math.max(...runs.map((run) => run[field]))) : '');
    return [
      name,
      (middle('ms') / 1000).toFixed(1),
      (middle('ms') / fasterMs).toFixed(2),
      ...['ownMicros', 'serverMicros'].map((field) => (middle(field) / users).toFixed(1)),
      ...['stallMs', 'idleMb', 'peakMb'].map(highest),
    ];
  });
  print(`${whole(users)} users, MariaDB with Redis. Processor time is in µs a user`, [
    ['', 'seconds', 'share', 'Node', 'servers', 'stall ms', 'MB before', 'peak MB'],
    ...rows,
  ]);
}
