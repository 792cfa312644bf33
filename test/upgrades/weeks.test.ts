// Earlier formats took a user off a week's board when they wrote in the next week.
import { expect, test } from 'vitest';
import { Effects } from '../../src/formats/effects.js';
import { rankKeyOf } from '../../src/formats/ranking.js';
import { openDatabase } from '../../src/sql/open.js';
import { insertEffects } from '../../src/sql/outbox.js';
import { readDay } from '../../src/time/days.js';
import { rejectsWith } from '../support/scenario.js';
import { onStorages, open, query } from '../support/storage.js';
import { migrateOnly, restore } from './restore.js';
import { NOW as NOW_1 } from './story-1.js';
import { NOW as NOW_3 } from './story-3.js';

const STORY_1 = { now: NOW_1, program: '签到', week: '2026-12-28', winners: [{ user: 'mei', score: 3 }] };
const STORIES = {
  1: STORY_1,
  2: STORY_1,
  3: {
    now: NOW_3,
    program: 'p',
    week: '2025-12-29',
    winners: [
      { user: 'mei', score: 3 },
      { user: '小明', score: 2 },
    ],
  },
};

/** Gives the function that leaves an outbox row of the old kind, which takes mei off the board of the story's week. */
async function oldWriter(database, { program, week }) {
  const [{ value: config }] = await query(database, "SELECT value FROM daybit_counters WHERE name = 'config'");
  const [{ id }] = await query(database, `SELECT id FROM daybit_names WHERE name = '${program}'`);
  const [{ slot }] = await query(database, "SELECT slot FROM daybit_users WHERE user_id = 'mei'");
  const effects = Object.assign(new Effects(), { config });
  effects.membersOf(id).push(slot);
  const section = { board: 'week', zone: '', from: readDay(week), until: readDay(week) + 6 };
  effects.rankKeysOf(id, section).push(-rankKeyOf(3, slot));
  return async () => {
    const db = await openDatabase(database);
    await db.transaction((tx) => insertEffects(tx, effects)).finally(() => db.close());
  };
}

onStorages(['sqlite', 'mysql+redis', 'postgres+redis', 'partitioned+redis', 'citus+redis'], (storage) => {
  const formats = storage.isPartitioned ? [3] : storage.engine === 'sqlite' ? [1, 2, 3] : [1, 3];

  test.each(formats)('the earlier weeks of format %i are refused until they have been counted', async (format) => {
    const { now, program, week, winners } = STORIES[format];
    const { options } = await restore(format, storage);
    const { database } = options;
    const writeAsBefore = await oldWriter(database, STORIES[format]);
    await migrateOnly(database);
    await writeAsBefore();

    // No process takes a step in a sweep of an unknown kind, so this stands for a recount of many users.
    const holdRecounts = () => query(database, "UPDATE daybit_tasks SET kind = 'held' WHERE kind = 'recount'");
    await holdRecounts();
    const daybit = await open({ ...options, now: () => now });
    const p = daybit.program(program);
    await rejectsWith(p.leaderboard('week', { week }), 'unavailable', /upgrade/);
    await rejectsWith(p.leaderboard('week', { week, around: 'mei' }), 'unavailable');
    await rejectsWith(p.rank('week', 'mei', { week }), 'unavailable');
    expect((await p.leaderboard('week', { week, among: ['mei', '小明'] })).entries).toMatchObject(winners);
    // Format 1 had no week board at all.
    if (format > 1) expect((await p.leaderboard('week')).total).toBeGreaterThan(0);

    await query(database, "UPDATE daybit_tasks SET kind = 'recount' WHERE kind = 'held'");
    const board = { total: winners.length, entries: winners };
    expect(await p.leaderboard('week', { week })).toMatchObject(board);

    // A write that an older process began before the migration can commit after the recount.
    await writeAsBefore();
    await daybit.flush();
    expect(await p.leaderboard('week', { week })).toMatchObject(board);
    expect((await daybit.verify()).problems).toEqual([]);
    await holdRecounts();
    await writeAsBefore();
    await daybit.flush();
    await rejectsWith(p.leaderboard('week', { week }), 'unavailable');
  });

  test('a small database has its earlier weeks as soon as it is open', async () => {
    const { now, program, week, winners } = STORIES[3];
    const daybit = await open({ ...(await restore(3, storage)).options, now: () => now });
    expect((await daybit.program(program).leaderboard('week', { week })).entries).toMatchObject(winners);
  });
});
