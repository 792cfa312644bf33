import { expect } from 'vitest';
import { daysFrom, rejectsWith, rowsFor, scenariosOn } from '../support/scenario.js';
import { onStorages, query, TWO_PER_ENGINE } from '../support/storage.js';

const paysTen = { rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }] };

onStorages(TWO_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario(
    'short and long days of daylight saving each count once',
    { timeZone: 'Europe/London', ...paysTen },
    async ({ tap }) => {
      expect((await tap('spring', '2026-03-28T23:50Z', '2026-03-29T00:10Z', '2026-03-29T23:10Z')).status.streak).toBe(
        3,
      );
      expect(await tap('autumn', '2026-10-24T23:10Z', '2026-10-25T01:30Z', '2026-10-25T23:50Z')).toMatchObject({
        outcome: 'duplicate',
        rewards: [],
        entry: null,
        status: { streak: 1, balances: { points: 10 }, nextDayAt: '2026-10-26T00:00:00.000Z' },
      });
    },
  );

  scenario('a day can begin at a time that does not exist', { timeZone: 'America/Sao_Paulo' }, async ({ tap }) => {
    expect((await tap('u', '2018-11-03T15:00Z')).status.nextDayAt).toBe('2018-11-04T03:00:00.000Z');
  });

  scenario(
    'the night before dayStart belongs to the day before',
    { timeZone: 'Asia/Shanghai', dayStart: '04:00' },
    async ({ tap }) => {
      expect(await tap('u', '2026-02-28T19:59:59Z')).toMatchObject({
        day: '2026-02-28',
        status: { nextDayAt: '2026-02-28T20:00:00.000Z' },
      });
      expect(await tap('u', '2026-02-28T20:00:00Z')).toMatchObject({
        day: '2026-03-01',
        status: { streak: 2, monthDays: 1 },
      });
    },
  );

  scenario(
    'a streak dies at the end of the day after its last, without a write',
    { timeZone: 'Asia/Tokyo' },
    async ({ p, clock, tap }) => {
      await tap('u', '2025-12-30', '2025-12-31', '2026-01-01');
      clock('2026-01-02T14:59:59.999Z');
      expect(await p.status('u')).toMatchObject({ streak: 3, checkedInToday: false, lastDay: '2026-01-01' });
      clock('2026-01-02T15:00:00Z');
      expect(await p.status('u')).toMatchObject({ streak: 0, longestStreak: 3, totalDays: 3, monthDays: 1 });
    },
  );

  scenario('runs cross the ends of months, and a leap day can break one', {}, async ({ tap, marks }) => {
    expect((await tap('a', '2027-02-27', '2027-02-28', '2027-03-01')).status.streak).toBe(3);
    expect((await tap('b', '2027-07-30', '2027-07-31', '2027-08-02')).status).toMatchObject({
      streak: 1,
      longestStreak: 2,
    });
    expect((await tap('c', '2028-02-28', '2028-03-01')).status.streak).toBe(1);
    expect(await marks('c', '2028-02-28', '2028-02-31')).toEqual(['checked', 'missed']);
  });

  scenario(
    'a calendar tells off, missed, open and future apart',
    { starts: '2026-05-02', ends: '2026-05-05' },
    async ({ p, clock, tap, marks }) => {
      expect(await tap('u', '2026-05-01')).toMatchObject({ outcome: 'refused', reason: 'not_running', entry: null });
      await tap('u', '2026-05-02');
      clock('2026-05-04');
      expect(await marks('u', '2026-05-01', '2026-05-06')).toEqual([
        'off',
        'checked',
        'missed',
        'open',
        'future',
        'off',
      ]);
      expect(await p.calendar('u')).toMatchObject({ month: '2026-05', count: 1 });
      await tap('u', '2026-05-04', '2026-05-05');
      expect(await tap('u', '2027-01-01')).toMatchObject({
        reason: 'not_running',
        status: { streak: 2, nextRewards: [] },
      });
    },
  );

  scenario('years of imported days join a live streak and pay nothing', paysTen, async ({ p, clock, options }) => {
    clock('2026-03-10');
    const rows = rowsFor({ u: daysFrom('2016-01-01', '2026-03-09').reverse() });
    expect(await p.importDays(rows)).toEqual({ rows: 3721, added: 3721 });
    expect(await p.importDays(rows)).toEqual({ rows: 3721, added: 0 });
    expect((await p.checkIn('u')).status).toMatchObject({ streak: 3722, balances: { points: 10 } });
    expect((await p.ledger('u')).entries).toHaveLength(1);
    expect(await p.history('u', { from: '2020-02-27', to: '2020-03-02' })).toEqual({
      count: 5,
      firstDay: '2020-02-27',
      lastDay: '2020-03-02',
      runs: [{ from: '2020-02-27', to: '2020-03-02', length: 5 }],
    });
    const [{ state }] = await query(options.database, 'SELECT state FROM daybit_members');
    expect(state.length).toBeLessThan(48);
  });

  scenario('bit_log can be read in plain SQL, for past months and the present one', {}, async ({ tap, options }) => {
    await tap('u', '2026-01-01', '2026-01-31', '2026-02-03');
    const rows = await query(options.database, 'SELECT month, bit_log FROM daybit_calendar ORDER BY month');
    expect(rows).toEqual([
      { month: 202601, bit_log: 1 + 2 ** 30 },
      { month: 202602, bit_log: 4 },
    ]);
  });

  scenario('one bad row imports nothing', {}, async ({ daybit, p, clock }) => {
    clock('2026-03-10');
    await rejectsWith(
      p.importDays(rowsFor({ a: ['2026-03-11'], b: ['2026-03-12'] })),
      'invalid_input',
      /rows\[1\]\.day.*tomorrow/,
    );
    await rejectsWith(daybit.importEvents('login', rowsFor({ a: ['2026-02-30'] })), 'invalid_input', /rows\[0\]\.day/);
    expect((await daybit.health()).users).toBe(0);
    expect((await daybit.sources()).map(({ name }) => name)).toEqual(['daily', 'p']);
  });

  scenario(
    'a check-in with `at` acts as of its instant, within bounds',
    { lateHours: 30 },
    async ({ p, clock, tap }) => {
      await tap('u', '2026-06-01');
      clock('2026-06-03T23:57:00Z');
      expect(await p.checkIn('u', { at: '2026-06-02T17:56:59Z' })).toMatchObject({ reason: 'too_late' });
      expect(await p.checkIn('u', { at: '2026-06-04T00:02:01Z' })).toMatchObject({ reason: 'in_future' });
      expect(await p.checkIn('u', { at: new Date('2026-06-02T17:57:00Z') })).toMatchObject({
        day: '2026-06-02',
        status: { streak: 2 },
      });
      expect(await p.checkIn('u', { at: '2026-06-04T00:02:00Z' })).toMatchObject({
        day: '2026-06-03',
        status: { streak: 3 },
      });
      expect(await p.checkIn('v', { at: '2026-06-03T20:00Z', timeZone: 'Asia/Tokyo' })).toMatchObject({
        day: '2026-06-04',
        status: { timeZone: 'UTC' },
      });
    },
  );

  scenario('ids are compared exactly, and stay text', {}, async ({ daybit, p }) => {
    const ids = [
      '9007199254740993',
      '9007199254740992',
      '42',
      '042',
      'Lin',
      'lin',
      'lin ',
      '\ufefflin',
      '林',
      '😀'.repeat(32),
      "'; DROP TABLE x; --",
      '\\',
      '{0}',
      '?',
      '__proto__',
    ];
    const results = await Promise.all(ids.map((id) => p.checkIn(id)));
    expect(results.map(({ outcome, status }) => [outcome, status.user])).toEqual(ids.map((id) => ['recorded', id]));
    expect([await p.checkIn(42), await p.checkIn(9007199254740993n)]).toMatchObject([
      { outcome: 'duplicate' },
      { outcome: 'duplicate' },
    ]);
    await daybit.flush();
    const listed = (await p.leaderboard('total')).entries.map(({ user }) => user);
    // With partitions, users who first come at the same moment are in no fixed order.
    expect(storage.isPartitioned ? listed.toSorted() : listed).toEqual(storage.isPartitioned ? ids.toSorted() : ids);
  });

  scenario('reads and refusals store nothing, not even the user', {}, async ({ daybit, p }) => {
    expect(await p.status('ghost')).toMatchObject({ streak: 0, totalDays: 0, lastDay: null, balances: {} });
    expect(await p.history('ghost')).toEqual({ count: 0, firstDay: null, lastDay: null, runs: [] });
    expect(await p.ledger('ghost')).toEqual({ entries: [], nextCursor: null });
    expect(await p.rank('total', 'ghost')).toBeNull();
    expect(await p.spend('ghost', { points: 1 }, { idempotencyKey: 'k' })).toMatchObject({
      reason: 'insufficient_balance',
    });
    expect((await daybit.health()).users).toBe(0);
  });

  scenario(
    'flying east excuses the skipped day, and flying west reopens one',
    { timeZone: 'America/Los_Angeles' },
    async ({ p, clock, tap, marks }) => {
      await tap('east', '2026-09-01T18:00Z');
      await tap('west', '2026-09-01T18:00Z');
      clock('2026-09-02T18:00Z');
      expect(await p.checkIn('east', { timeZone: 'asia/tokyo' })).toMatchObject({
        day: '2026-09-03',
        status: { streak: 2, timeZone: 'Asia/Tokyo' },
      });
      expect(await marks('east', '2026-09-01', '2026-09-03')).toEqual(['checked', 'excused', 'checked']);
      clock('2026-09-03T08:00Z');
      expect((await p.status('west')).streak).toBe(0);
      expect((await p.setTimeZone('west', 'Pacific/Honolulu')).status).toMatchObject({
        today: '2026-09-02',
        streak: 1,
      });
      expect((await p.checkIn('west')).status.streak).toBe(2);
      expect(await p.checkIn('west', { timeZone: 'Pacific/Tahiti' })).toMatchObject({
        outcome: 'duplicate',
        entry: { kind: 'time_zone' },
      });
      expect((await p.status('west')).timeZone).toBe('Pacific/Tahiti');
    },
  );

  scenario('a third jump within 30 days is refused', { timeZone: 'Pacific/Niue' }, async ({ p, clock }) => {
    clock('2026-02-01T20:00Z');
    await p.setTimeZone('u', 'Pacific/Tongatapu');
    await p.setTimeZone('u', 'Pacific/Niue');
    clock('2026-03-03T19:59Z');
    expect(await p.setTimeZone('u', 'Pacific/Tongatapu')).toMatchObject({ reason: 'too_often' });
    expect(await p.checkIn('u', { timeZone: 'Pacific/Tongatapu' })).toMatchObject({
      day: '2026-03-03',
      status: { timeZone: 'Pacific/Niue' },
    });
    clock('2026-03-03T20:00Z');
    expect(await p.setTimeZone('u', 'Pacific/Tongatapu')).toMatchObject({ outcome: 'recorded' });
  });
});
