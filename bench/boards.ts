// Boards whose scores all differ: what a rank, a page and a fold cost as users grow, and what boards take from check-ins.
import assert from 'node:assert/strict';
import { openDaybit } from '../dist/index.js';
import { closeContest, contest, drive, IN_FLIGHT, meanRate, print, rateOf, timed, times, whole } from './measure.js';
import { chance, checkIn, DAY_MS, idOf, RULES, shuffled, TODAY, textOf } from './population.js';
import { processorTimes } from './processor-time.js';

const MOST_USERS = 1_000_000;
const WITH_BOARD = { ...RULES, boards: [{ id: 'earners', asset: 'points', per: 'month' }] };
/** More than a user earns during the benchmark, so the scores never meet. */
const SCORE_GAP = 1000;
const READS_AFTER_FOLDS = 150;
const WRITES_BETWEEN_READS = 200;
const CACHED_READS = 3000;
const FOLDS = 20;
/** Each gives up a score and takes one. */
const WRITES_PER_FOLD = 2500;
const CHECKING_IN = 30_000;
const DAYS = 2;
const ROUNDS_A_DAY = 3;
const TURNS = 2;

/** A smaller run also repeats less, down to a fifth. */
const scaled = (count, users) => Math.ceil(count * Math.max(0.2, users / MOST_USERS));
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

/** A program whose users came yesterday, and have each been granted some points. */
async function seeded(daybit, name, rules, indexes, pointsOf = () => SCORE_GAP) {
  await daybit.programs.put(name, rules);
  const p = daybit.program(name);
  await p.importDays(indexes.map((index) => ({ user: idOf(index), day: textOf(TODAY - 1) })));
  await drive(indexes, IN_FLIGHT, (index) => p.grant(idOf(index), { points: pointsOf(index) }));
  await daybit.flush();
  return p;
}

/** A database of its own, in which all users have different scores. */
async function populated({ storage, defer }, clock, users) {
  const now = () => new Date((clock.day + 0.5) * DAY_MS);
  const daybit = await openDaybit({ ...(await storage(`boards_${users}`)), now, onError: console.error });
  defer(daybit.close);
  const order = shuffled(users);
  const p = await seeded(daybit, 'p', WITH_BOARD, [...order.keys()], (index) => (order[index] + 1) * SCORE_GAP);
  const { total, entries } = await p.leaderboard('earners');
  assert.deepEqual([total, entries[0].score], [users, users * SCORE_GAP]);
  let draws = 0;
  const anyUser = () => idOf(Math.floor(chance(draws++, 7) * users));
  const write = (count) =>
    drive(Array.from({ length: count }, anyUser), IN_FLIGHT, (user) => p.grant(user, { points: 1 }));
  return { daybit, p, users, anyUser, write };
}

const READS = {
  rank: async ({ p, anyUser }, board) => assert(await p.rank(board, anyUser())),
  'top 100': async ({ p }, board) => assert.equal((await p.leaderboard(board)).entries.length, 100),
};

/** The mean milliseconds on each board, by the number of users. `prepare` comes before each pair of reads. */
async function timeReads(sides, read, rounds, prepare) {
  const onBoth = (side) => async (round) => {
    await prepare?.(side);
    const ms = {};
    for (const board of round % 2 ? ['total', 'earners'] : ['earners', 'total'])
      ms[board] = (await timed(() => read(side, board))).ms;
    return ms;
  };
  const results = await contest(Object.fromEntries(sides.map((side) => [side.users, onBoth(side)])), rounds);
  const meanOn = (board, all) => mean(all.map((ms) => ms[board]));
  return Object.values(results).map((all) => ({ total: meanOn('total', all), earners: meanOn('earners', all) }));
}

async function compareReads(sides) {
  const fold = ({ write, daybit }) => write(WRITES_BETWEEN_READS).then(daybit.flush);
  const [afterFolds, cached] = [READS_AFTER_FOLDS, CACHED_READS].map((count) => scaled(count, sides[1].users));
  const rows = [];
  const add = (name, [small, large]) =>
    rows.push([
      name,
      ...[large.total, small.earners, large.earners].map((ms) => ms.toFixed(3)),
      times(large.earners / large.total),
      times(large.earners / small.earners),
    ]);
  for (const [name, read] of Object.entries(READS)) {
    add(`${name}, after a fold`, await timeReads(sides, read, afterFolds, fold));
    await timeReads(sides, read, cached);
    add(`${name}, cached`, await timeReads(sides, read, cached));
  }
  const [few, many] = sides.map(({ users }) => whole(users));
  print('Milliseconds for one read, MariaDB with Redis', [
    ['', `total, ${many}`, `amounts, ${few}`, `amounts, ${many}`, 'to total', `to ${few}`],
    ...rows,
  ]);
}

async function compareFolds(sides) {
  const foldOn = (side) => () => side.write(WRITES_PER_FOLD).then(async () => (await timed(side.daybit.flush)).ms);
  const results = await contest(
    Object.fromEntries(sides.map((side) => [whole(side.users), foldOn(side)])),
    scaled(FOLDS, sides[1].users),
  );
  const [baseline] = Object.values(results).map(mean);
  print(`A fold of ${whole(2 * WRITES_PER_FOLD)} moves`, [
    ['scores', 'mean ms', 'ratio', 'longest ms'],
    ...Object.entries(results).map(([users, ms]) => [
      users,
      mean(ms).toFixed(1),
      times(mean(ms) / baseline),
      Math.max(...ms).toFixed(1),
    ]),
  ]);
}

async function compareRates({ daybit, p, users }, clock, pid) {
  const indexes = shuffled(users).reverse().slice(0, scaled(CHECKING_IN, users));
  const programs = {
    neither: await seeded(daybit, 'plain', RULES, indexes),
    'a board of amounts': await seeded(daybit, 'board', WITH_BOARD, indexes),
    [`the same, ${whole(users)} different scores`]: p,
    places: await seeded(daybit, 'places', { ...RULES, places: true }, indexes),
  };
  const shareSize = Math.floor(indexes.length / ROUNDS_A_DAY / TURNS);
  const timesSoFar = () => [Object.values(process.cpuUsage()).reduce((a, b) => a + b), ...processorTimes([pid])];
  const spent = {};
  const contender = ([name, program]) => {
    const run = async (round, turn) => {
      clock.day = TODAY + Math.floor(round / ROUNDS_A_DAY);
      const start = ((round % ROUNDS_A_DAY) * TURNS + turn) * shareSize;
      const share = indexes.slice(start, start + shareSize).map(idOf);
      const before = timesSoFar();
      const rate = await rateOf(share, IN_FLIGHT, (user) => checkIn(program, user), daybit.flush);
      spent[name] = timesSoFar().map((time, index) => (spent[name]?.[index] ?? 0) + time - before[index]);
      return rate;
    };
    return [name, run];
  };
  const rounds = DAYS * ROUNDS_A_DAY;
  const results = await closeContest(Object.fromEntries(Object.entries(programs).map(contender)), rounds, TURNS);
  print('Check-ins in a program that has', [
    ['', 'a second', 'ratio', 'CPU µs in Node / SQL', 'rounds'],
    ...Object.entries(results).map(([name, rates]) => [
      name,
      whole(meanRate(rates)),
      times(meanRate(rates) / meanRate(results.neither)),
      spent[name].map((time) => whole(time / shareSize / rounds / TURNS)).join(' / '),
      rates.map(whole).join(' '),
    ]),
  ]);
}

/** `boards:200000` sets the larger number of users. The smaller is a tenth of it. */
export async function boards(rig, [size = MOST_USERS] = []) {
  const users = Number(size);
  assert(
    Number.isInteger(users) && users >= 1000 && users <= MOST_USERS,
    `The size must be from 1000 to ${MOST_USERS}.`,
  );
  const clock = { day: TODAY };
  const sides = [await populated(rig, clock, Math.floor(users / 10)), await populated(rig, clock, users)];
  await compareReads(sides);
  await compareFolds(sides);
  await compareRates(sides[1], clock, rig.pids.mysql);
}
