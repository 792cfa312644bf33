// Bytes for each user, and the cost of boards, at a million users.
import assert from 'node:assert/strict';
import { sqlCommand } from '../test/support/servers.js';
import { openClassic } from './classic.js';
import { drive, IN_FLIGHT, median, print, timed, times } from './measure.js';
import { checkIn, idOf, openWithClock, seed, shuffled, TODAY } from './population.js';

const USERS = 1_000_000;
/** Few days each, so that most users are tied, and yet every day of a month has its bitmap. */
const HISTORY = { days: 30, density: 0.08 };

/** A write comes before each call, so that no board is answered from memory. */
async function timeBoards(daybit, p, users) {
  const samples = { top: [], rank: [] };
  for (let sample = 0; sample < 80; sample++) {
    const board = ['month', 'streak', 'longest', 'total'][sample % 4];
    for (const [name, ask] of [
      ['top', () => p.leaderboard(board)],
      ['rank', () => p.rank(board, idOf((sample * 997) % users))],
    ]) {
      await p.grant('bystander', { points: 1 });
      await daybit.flush();
      const { ms, result } = await timed(ask);
      assert.ok(name === 'top' ? result.total === users : result.rank > 0);
      samples[name].push(ms);
    }
  }
  return { top: median(samples.top), rank: median(samples.rank) };
}

async function tableBytes({ database }, table, users) {
  await sqlCommand(database, `ANALYZE TABLE daybit_${table}`);
  const [{ bytes }] = await sqlCommand(
    database,
    `SELECT data_length + index_length AS bytes FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'daybit_${table}'`,
  );
  const [{ count }] = await sqlCommand(database, `SELECT COUNT(*) AS count FROM daybit_${table}`);
  return [`daybit_${table}`, count, (bytes / count).toFixed(0), (bytes / users).toFixed(1)];
}

async function printTableBytes(storage, users, tables) {
  const rows = [];
  for (const table of tables) rows.push(await tableBytes(storage, table, users));
  print('MariaDB bytes, with indexes', [['', 'rows', 'a row', 'a user'], ...rows]);
}

export async function sizes({ storage: newStorage, defer, redisBytes }) {
  const storage = await newStorage('size');
  const empty = await redisBytes();
  const { daybit, p } = await openWithClock(storage, { day: TODAY });
  defer(daybit.close);

  const boards = [];
  for (const [from, users] of [
    [0, USERS / 10],
    [USERS / 10, USERS],
  ]) {
    await seed(p, { ...HISTORY, users }, from);
    await drive(shuffled(users - from), IN_FLIGHT, (index) => checkIn(p, idOf(from + index)));
    boards.push(await timeBoards(daybit, p, users));
  }
  print('Boards, with most users tied: ms a call', [
    ['', '100,000 users', '1,000,000 users', 'ratio'],
    ...Object.entries({ top: 'top 100', rank: "one user's rank" }).map(([call, name]) => [
      name,
      ...boards.map((ms) => ms[call].toFixed(2)),
      times(boards[1][call] / boards[0][call]),
    ]),
  ]);

  assert.equal((await daybit.rebuild()).records, USERS + 1);
  const ours = (await redisBytes()) - empty;
  const classic = await openClassic(storage);
  defer(classic.close);
  // Yesterday alone, so that the recipe has one month's key and one ranking entry for each user.
  await classic.seed({ users: USERS, days: 1, density: 1 });
  print('Redis bytes for each active user, at 1,000,000 users', [
    ["classic recipe: a month's key and one board", (((await redisBytes()) - empty - ours) / USERS).toFixed(1)],
    ['Daybit: record, boards, 31 day bitmaps', (ours / USERS).toFixed(1)],
  ]);

  await printTableBytes(storage, USERS, ['users', 'members', 'months', 'ledger', 'bitmaps']);
}
