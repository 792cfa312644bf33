// Boards of amounts and places: how they are read, checked, rebuilt and dropped.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decodeNode, encodeNode, ROOT } from '../../src/formats/score-tree.js';
import { backUp } from '../support/backup.js';
import { crowd, rejectsWith, scenariosOn, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, open, query, temporaryFolder } from '../support/storage.js';

const lines = ({ entries }) => entries.map(({ rank, user, score }) => `${rank} ${user} ${score}`);
const earners = (per) => ({ boards: [{ id: 'earners', asset: 'points', per }] });
const grantAll = (p, points) =>
  Promise.all(Object.entries(points).map(([user, amount]) => p.grant(user, { points: amount })));
/** More than one node holds. */
const USERS = crowd(2100);

/** The user `u7` has 8 points on a board of months. */
async function withLargeBoard(storage, more) {
  const staged = await stage(storage, earners('month'), more);
  await grantAll(staged.p, Object.fromEntries(USERS.map((user, index) => [user, index + 1])));
  await staged.daybit.flush();
  const rowsIn = async (table) => (await query(staged.options.database, `SELECT source FROM daybit_${table}`)).length;
  return { ...staged, rowsIn };
}

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario(
    'a program lists the boards that it has, and the periods that they keep',
    {},
    async ({ daybit, p, clock }) => {
      clock('2027-03-10');
      const always = ['streak', 'week', 'month', 'longest', 'total'];
      expect((await p.leaderboards()).map(({ id }) => id)).toEqual(always);
      const boards = [...earners('month').boards, { id: 'xp', progress: true, per: 'week' }];
      await daybit.programs.put('p', { weekGoal: 3, weekStart: 'sunday', places: true, goal: { amount: 5 }, boards });
      const [, week, month, , , ...added] = await p.leaderboards();
      const days = (from, to) => ({ from: `2027-${from}`, to: `2027-${to}` });
      expect(added).toEqual([
        { id: 'week_streak', unit: 'weeks', asset: null, per: 'total', periods: [] },
        { id: 'today', unit: 'place', asset: null, per: 'day', periods: [days('03-10', '03-10')] },
        {
          id: 'earners',
          unit: 'asset',
          asset: 'points',
          per: 'month',
          periods: [days('03-01', '03-31'), days('02-01', '02-28')],
        },
        {
          id: 'xp',
          unit: 'progress',
          asset: null,
          per: 'week',
          periods: [days('03-07', '03-13'), days('02-28', '03-06')],
        },
      ]);
      expect([week.periods.at(-1).from, month.periods.at(-1).from]).toEqual(['2026-12-13', '2024-04-01']);
      await daybit.flush();
      expect((await p.leaderboard('week', { week: '2026-12-13' })).total).toBe(0);
      await expect(p.leaderboard('week', { week: '2026-12-12' })).rejects.toThrow(/no longer kept/);
      await expect(daybit.program('gone').leaderboards()).rejects.toMatchObject({ code: 'not_found' });
    },
  );

  scenario(
    'a board of amounts has pages, ranks and its period before',
    earners('week'),
    async ({ daybit, p, clock }) => {
      clock('2027-03-03');
      for (const [user, points] of Object.entries({ low: 1, zed: 1e9, amy: 1e9, mid: 7 }))
        await p.grant(user, { points });
      clock('2027-03-08');
      await p.grant('low', { points: 2 });
      await daybit.flush();
      const week = '2027-03-01';
      expect(await p.leaderboard('earners')).toEqual({ total: 1, entries: [{ rank: 1, user: 'low', score: 2 }] });
      const page = async (options) => lines(await p.leaderboard('earners', { week, ...options }));
      expect(await page({})).toEqual(['1 zed 1000000000', '1 amy 1000000000', '3 mid 7', '4 low 1']);
      expect(await page({ offset: 1, limit: 2 })).toEqual(['1 amy 1000000000', '3 mid 7']);
      expect(await page({ around: 'low', limit: 2 })).toEqual(['3 mid 7', '4 low 1']);
      expect(await page({ among: ['low', 'mid', 'nobody'] })).toEqual(['1 mid 7', '2 low 1']);
      expect(await p.rank('earners', 'amy', { week, consistent: true })).toEqual({
        rank: 1,
        score: 1e9,
        total: 4,
        ahead: 2,
      });
      expect(await p.rank('earners', 'amy')).toBeNull();
      expect(await page({ week: '2027-03-15' })).toEqual([]);
      await rejectsWith(page({ week: '2027-02-28' }), 'invalid_input', /options\.week.*2027-03-01 or later/);
      await rejectsWith(page({ month: '2027-03' }), 'invalid_input', /options\.month/);
    },
  );

  scenario(
    'hiding, showing, blocking, merging and erasing keep a board right',
    earners('total'),
    async ({ daybit, p }) => {
      const board = () => daybit.flush().then(async () => lines(await p.leaderboard('earners')));
      await grantAll(p, { a: 40, b: 30, c: 20, guest: 15, staff: 99 });
      await daybit.users.hide('staff');
      await p.grant('staff', { points: 1 });
      await daybit.users.block('c');
      await daybit.users.merge('guest', 'b', { balances: 'add' });
      await daybit.users.erase('a');
      expect((await daybit.verify()).problems).toEqual([]);
      expect([await board(), await p.rank('earners', 'staff')]).toEqual([['1 b 45'], null]);
      await daybit.users.show('staff');
      await daybit.users.unblock('c');
      expect(await board()).toEqual(['1 staff 100', '2 b 45', '3 c 20']);
    },
  );

  test('a large board survives a copy, and is repaired while writes go on', async () => {
    const { daybit, p, options, rowsIn } = await withLargeBoard(storage);
    // So many moves that they go down into the leaves.
    await grantAll(p, Object.fromEntries(USERS.map((user) => [user, 1])));
    await daybit.flush();
    const database = join(temporaryFolder(), 'copy.db');
    expect((await daybit.transfer.copyTo(database)).verified.ok).toBe(true);

    const [{ node }] = await query(options.database, 'SELECT MIN(node) AS node FROM daybit_score_nodes');
    await query(options.database, `DELETE FROM daybit_score_nodes WHERE node = ${node}`);
    const other = await open({ ...options, onError: undefined });
    await rejectsWith(other.program('p').leaderboard('earners'), 'damaged');
    let [isRepairing, added] = [true, 0];
    const writing = (async () => {
      for (; isRepairing; added++) await grantAll(p, { u0: 1, u2099: 1 });
    })();
    const repair = await other.verify({ repair: true }).finally(() => (isRepairing = false));
    await writing;
    expect(repair).toMatchObject({
      repaired: true,
      problems: [{ kind: 'board', detail: 'The earners board that ends on 2026-01-31 cannot be read.' }],
    });
    await daybit.flush();
    expect((await daybit.verify()).problems).toEqual([]);
    expect(await p.rank('earners', 'u2099')).toEqual({ rank: 1, score: 2101 + added, total: 2100, ahead: 2099 });
    expect([await rowsIn('score_trees'), await rowsIn('score_nodes')]).toEqual([1, 2]);

    await daybit.programs.delete('p', { confirm: 'p' });
    await daybit.flush();
    expect([await rowsIn('score_trees'), await rowsIn('score_nodes')]).toEqual([0, 0]);
  });
});

onStorages(['sqlite'], (storage) => {
  const scenario = scenariosOn(storage);

  scenario(
    'an unknown board names the others, and one just saved elsewhere is found',
    earners('total'),
    async ({ p, options }) => {
      await rejectsWith(
        p.rank('xp', 'u'),
        'invalid_input',
        /^board must be one of month, .*week_streak, earners, not "xp"/,
      );
      await rejectsWith(p.leaderboard('today'), 'invalid_input', /places: true/);
      await rejectsWith(p.leaderboard('earners', { week: '2026-01-01' }), 'invalid_input', /options\.week/);
      await (await open(options)).programs.put('p', { boards: [{ id: 'xp', asset: 'xp', per: 'month' }] });
      expect(await p.leaderboard('xp', { month: '2025-12' })).toEqual({ total: 0, entries: [] });
      await rejectsWith(p.leaderboard('xp', { month: '2025-11' }), 'invalid_input', /2025-12 or later/);
    },
  );

  scenario('today lists the places up to 1,000, and ranks any', { places: true }, async ({ daybit, p, clock }) => {
    const results = await Promise.all(crowd(1003).map((user) => p.checkIn(user)));
    const at = (place) => `u${results.findIndex((result) => result.place === place)}`;
    await p.revoke(at(2), '2026-01-01');
    await daybit.users.hide(at(3));
    await daybit.flush();
    const page = async (options) => lines(await p.leaderboard('today', options));
    const listing = (...places) => places.map((place) => `${place} ${at(place)} ${place}`);
    expect(await page({ limit: 2 })).toEqual(listing(1, 4));
    expect(await page({ offset: 996 })).toEqual(listing(999, 1000));
    expect(await page({ around: at(1000), limit: 3 })).toEqual(listing(998, 999, 1000));
    expect(await page({ around: at(1001) })).toEqual(listing(1001));
    expect(await page({ among: [at(1002), at(3), at(5)] })).toEqual(listing(5, 1002));
    expect(await p.rank('today', at(1002))).toEqual({ rank: 1002, score: 1002, total: 1001, ahead: 1 });
    expect((await daybit.verify()).problems).toEqual([]);
    clock('2026-01-02');
    expect([await p.leaderboard('today'), await p.rank('today', at(1))]).toEqual([{ total: 0, entries: [] }, null]);
  });

  test('verify finds wrong scores, wrong counts and changed bytes', async () => {
    const { daybit, p, options } = await withLargeBoard(storage);
    const setRoot = (bytes) => `UPDATE daybit_score_trees SET root = x'${bytes.toString('hex')}'`;
    const withChild = (change) => (bytes) => {
      const root = decodeNode(ROOT, bytes);
      return setRoot(
        encodeNode(ROOT, { ...root, children: root.children.with(1, { ...root.children[1], ...change }) }),
      );
    };
    for (const [damage, detail] of [
      [() => 'DELETE FROM daybit_score_trees', /does not match its members/],
      [(bytes) => setRoot(Buffer.from(bytes.with(8, bytes[8] ^ 1))), /cannot be read/],
      [withChild({ users: 3 }), /wrong counts/],
      [withChild({ first: { score: 5, slot: 0 } }), /out of order/],
    ]) {
      const [{ root }] = await query(options.database, 'SELECT root FROM daybit_score_trees');
      await query(options.database, damage(root));
      await p.grant('u2099', { points: 1 });
      expect(await daybit.verify({ repair: true })).toMatchObject({
        repaired: true,
        problems: [{ kind: 'board', source: 'p', detail: expect.stringMatching(detail) }],
      });
      expect(await p.rank('earners', 'u7')).toEqual({ rank: 2093, score: 8, total: 2100, ahead: 7 });
    }
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test('verify finds a score that is out of date, although the counts are right', async () => {
    const { daybit, p, options } = await stage(storage, earners('total'));
    await p.grant('u', { points: 1 }).then(daybit.flush);
    const [{ root }] = await query(options.database, 'SELECT root FROM daybit_score_trees');
    await p.grant('u', { points: 1 }).then(daybit.flush);
    await query(options.database, `UPDATE daybit_score_trees SET root = x'${root.toString('hex')}'`);
    expect((await daybit.verify()).problems).toMatchObject([
      { detail: 'The earners board does not match its members.' },
    ]);
  });

  test('nodes without a root are deleted a few hundred at a time, and the archive job deletes them all', async () => {
    const { daybit, p, options } = await stage(storage, earners('total'));
    await p.checkIn('u').then(daybit.flush);
    const left = async () => (await query(options.database, 'SELECT node FROM daybit_score_nodes')).length;
    await query(
      options.database,
      `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1600)
        INSERT INTO daybit_score_nodes SELECT 1, 1 + n / 300, n, x'00' FROM numbers`,
    );
    await p.grant('u', { points: 1 }).then(daybit.flush);
    expect(await left()).toBe(1100);
    await daybit.archive();
    expect(await left()).toBe(0);
  });

  test.each([
    [
      'the archive job, once its board is removed',
      ({ daybit }) => daybit.programs.put('p', {}).then(() => daybit.archive()),
      '2026-02-28',
      0,
    ],
    ['the archive job, once its period is over', ({ daybit }) => daybit.archive(), '2026-03-04', 0],
    [
      "a later period's first score",
      ({ daybit, p }) => p.grant('new', { points: 1 }).then(daybit.flush),
      '2026-03-04',
      1,
    ],
  ])('a tree is dropped by %s', async (_, drop, day, roots) => {
    const staged = await withLargeBoard(storage);
    staged.clock('2026-02-28');
    await staged.daybit.archive();
    expect(await staged.rowsIn('score_nodes')).toBe(2);
    staged.clock(day);
    await drop(staged);
    expect([await staged.rowsIn('score_trees'), await staged.rowsIn('score_nodes')]).toEqual([roots, 0]);
    expect((await staged.daybit.verify()).problems).toEqual([]);
  });

  scenario(
    'a change of zone that goes back into the month before finds its boards',
    earners('month'),
    async ({ daybit, p, clock }) => {
      await p.grant('u', { points: 5 }).then(daybit.flush);
      clock('2026-03-01T01:00Z');
      await p.grant('other', { points: 1 }).then(daybit.flush);
      await daybit.programs.put('p', { ...earners('month'), timeZone: 'America/Lima' });
      expect(lines(await p.leaderboard('earners', { month: '2026-01' }))).toEqual(['1 u 5']);
    },
  );
});

onStorages(['sqlite', 'mysql+redis'], (storage) => {
  test('a running process forgets the nodes that a restore has undone', async () => {
    const { daybit, p, options } = await withLargeBoard(storage, { onError: () => {} });
    const putBack = await backUp(options.database, storage);
    const raiseAll = async (instance, points) => {
      await grantAll(instance.program('p'), Object.fromEntries(USERS.map((user) => [user, points])));
      await instance.flush();
    };
    const best = async () => (await p.leaderboard('earners', { limit: 1 })).entries[0]?.score;
    await raiseAll(daybit, 10_000);
    expect(await best()).toBe(12_100);
    await putBack();
    await raiseAll(await open(options), 20_000);
    await expect.poll(best, { timeout: 10_000 }).toBe(22_100);
  });
});
