// Check-ins of users who are chosen from all, against the same among 300,000.
import assert from 'node:assert/strict';
import { IN_FLIGHT, meanRate, percentile, print, rateOf, times, whole } from '../measure.js';
import { processorTimes } from '../processor-time.js';
import { innodbStatus } from './servers.js';
import { idOf, streakOf } from './users.js';

export const SMALL_USERS = 300_000;
const CALLS = 10_000;
/** The small database has users for 30 turns: 6 alone, and 12 for each size of the pool. */
const TURNS = 12;
const LONE_TURNS = 4;
const WARM_UP_TURNS = 2;
/** A slow disk gets fewer turns rather than more time. */
const RACE_MS = 30_000;
const WARM_UP_MS = 20_000;

/** One turn. The clock stops when boards and bitmaps have caught up. */
async function turnOf(side, { mysql, redis }) {
  const [indexes, latencies] = [side.take(CALLS), []];
  const call = async (index) => {
    const sentMs = performance.now();
    const { outcome, status } = await side.p.checkIn(idOf(index));
    latencies.push(performance.now() - sentMs);
    assert.ok(outcome === 'recorded' && status.totalDays === 3 && status.streak === streakOf(index));
  };
  const [own, before] = [process.cpuUsage(), processorTimes([mysql.pid, redis.pid])];
  const rate = await rateOf(indexes, IN_FLIGHT, call, side.daybit.flush);
  const { user, system } = process.cpuUsage(own);
  const spent = [user + system, ...processorTimes([mysql.pid, redis.pid]).map((time, index) => time - before[index])];
  side.checkedIn += CALLS;
  side.lastCheckedIn = indexes[0];
  return { rate, latencies, spent };
}

async function turnsOf(side, servers, count, endMs = Infinity) {
  const turns = [];
  while (turns.length < count && performance.now() < endMs) turns.push(await turnOf(side, servers));
  return turns;
}

/** Before the large database has given the disk any work, which could slow the small one down. */
export async function aloneOn(small, servers) {
  await turnsOf(small, servers, WARM_UP_TURNS);
  return turnsOf(small, servers, LONE_TURNS);
}

export async function raceCheckIns(title, servers, { small, large, alone }) {
  // Until the pool holds changed pages, it can make room without writing any. So the warm-up grows with the pool.
  const warmUpTurns = Math.max(WARM_UP_TURNS, large.users / 500 / CALLS);
  await turnsOf(large, servers, warmUpTurns, performance.now() + WARM_UP_MS);

  const [ofSmall, ofLarge] = [[], []];
  const [before, endMs] = [await innodbStatus(servers), performance.now() + RACE_MS];
  while (ofLarge.length < TURNS && performance.now() < endMs) {
    ofSmall.push(await turnOf(small, servers));
    ofLarge.push(await turnOf(large, servers));
  }
  const after = await innodbStatus(servers);

  const rateOver = (turns) => meanRate(turns.map(({ rate }) => rate));
  // The large database pushes the small one's pages out of the pool, which must not flatter it.
  const baseline = Math.max(rateOver(ofSmall), rateOver(alone));
  const row = (name, turns) => {
    const [latencies, rates] = [turns.flatMap((turn) => turn.latencies), turns.map(({ rate }) => rate)];
    const spent = [0, 1, 2].map((index) => turns.reduce((sum, turn) => sum + turn.spent[index], 0) / latencies.length);
    return [
      name,
      whole(rateOver(turns)),
      times(rateOver(turns) / baseline),
      whole(percentile(latencies, 0.99)),
      spent.map(Math.round).join('/'),
      `${turns.length}, from ${whole(Math.min(...rates))} to ${whole(Math.max(...rates))}`,
    ];
  };
  print(`Durable check-ins, ${IN_FLIGHT} in flight, ${title}`, [
    ['', 'a second', 'ratio', 'p99 ms', 'CPU µs a call: Node/SQL/Redis', 'turns'],
    row(`${whole(small.users)} users`, ofSmall),
    row(`${whole(large.users)} users`, ofLarge),
    row(`${whole(small.users)} users, alone beforehand`, alone),
  ]);
  const each = (name) => ((after[name] - before[name]) / (ofLarge.length * CALLS)).toFixed(2);
  console.log(
    `  For each check-in among ${whole(large.users)}, MariaDB read ${each('pages_read')} pages and wrote ${each('pages_written')}.`,
  );
}
