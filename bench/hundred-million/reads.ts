// Status, ranks and reports among all the users, each checked against what it must be.
import assert from 'node:assert/strict';
import { IN_FLIGHT, median, percentile, print, rateOf, timed, whole } from '../measure.js';
import { startChild } from '../rig.js';
import { DAYS, idOf, TODAY } from './users.js';

const STATUS_CALLS = 20_000;
const LONE_CALLS = 500;
const REPORT_ROUNDS = 3;

/** Asks about users whom nothing has touched, which misses Redis, and then about the same again. */
async function missAndHit(name, { daybit, take }, calls, inFlight, ask) {
  const [users, rows] = [take(calls).map(idOf), []];
  for (const pass of ['first', 'again']) {
    const [latencies, { cacheHits }] = [[], daybit.stats()];
    const rate = await rateOf(users, inFlight, async (user) => latencies.push((await timed(() => ask(user))).ms));
    const [middle, p99] = [median(latencies), percentile(latencies, 0.99)].map((ms) => ms.toFixed(2));
    const hits = `${whole((100 * (daybit.stats().cacheHits - cacheHits)) / calls)}%`;
    rows.push([`${name}, ${inFlight} in flight, ${pass}`, whole(rate), middle, p99, hits]);
  }
  return rows;
}

export async function measureReads(title, large) {
  const { daybit, p, users, checkedIn } = large;
  assert.equal((await daybit.analytics.today('p')).users, checkedIn);
  const ofCheckedIn = { rank: 1, score: 3, total: users, ahead: users - checkedIn };
  assert.deepEqual(await p.rank('total', idOf(large.lastCheckedIn)), ofCheckedIn);

  const status = async (user) => assert.equal((await p.status(user)).totalDays, 2);
  const rank = async (user) =>
    assert.deepEqual(await p.rank('total', user), { rank: checkedIn + 1, score: 2, total: users, ahead: 0 });
  print(`Reads of random users, ${title}`, [
    ['', 'a second', 'median ms', 'p99 ms', 'from Redis'],
    ...(await missAndHit('status', large, STATUS_CALLS, IN_FLIGHT, status)),
    ...(await missAndHit('status', large, LONE_CALLS, 1, status)),
    ...(await missAndHit('rank', large, LONE_CALLS, 1, rank)),
  ]);
}

/** They end yesterday, so the check-ins do not change their answers. */
export async function measureReports(storage, expected) {
  const rows = [['', 'cold ms', 'slowest', 'cached ms', 'stall ms', 'peak MB']];
  for (const [name, report, days, answer] of [
    ['7-day actives', 'actives', 7, expected.actives(7)],
    [`${DAYS}-day actives`, 'actives', DAYS, expected.actives(DAYS)],
    ['retention triangle', 'triangle', DAYS, expected.triangle],
  ]) {
    const settings = { storage, source: 'p', today: TODAY - 1, report, days, cacheBytes: 512 * 2 ** 20, warmRounds: 3 };
    const runs = [];
    for (let round = 0; round < REPORT_ROUNDS; round++) {
      const { message, stop } = await startChild('analytics-reports.ts', settings);
      await stop();
      assert.deepEqual(message.answer, answer);
      runs.push(message);
    }
    const all = (field) => runs.map((run) => run[field]);
    const times = [
      median(all('coldMs')),
      Math.max(...all('coldMs')),
      median(all('warmMs')),
      Math.max(...all('stallMs')),
    ];
    rows.push([name, ...times.map(whole), whole(Math.max(...all('peakMb')))]);
  }
  print('Reports. A cold one is the first of a new process', rows);
}
