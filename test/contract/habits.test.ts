// Goals, rest days, weeks and pauses.
import { expect } from 'vitest';
import { collect, daysFrom, rejectsWith, rowsFor, scenariosOn } from '../support/scenario.js';
import { onStorages, TWO_PER_ENGINE } from '../support/storage.js';

const ten = { id: 'daily', count: 'total', every: 1, give: { points: 10 } };
const weekends = { weekdays: ['sat', 'sun'] };
const weekly = {
  weekGoal: 2,
  makeUp: { windowDays: 14 },
  rewards: [{ id: 'weeks', count: 'week_streak', every: 3, give: { points: 100 } }],
};
const scores = async (p, board) => (await p.leaderboard(board)).entries.map(({ user, score }) => `${user} ${score}`);

// These store something new, or depend on locks.
onStorages(TWO_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario(
    'a day counts once, when its goal is reached',
    { goal: { amount: 20, unit: 'XP' }, rewards: [ten] },
    async ({ p, clock }) => {
      clock('2027-03-01');
      expect(await p.progress('u', 15)).toMatchObject({
        outcome: 'recorded',
        entry: null,
        status: { checkedInToday: false, goal: { amount: 20, unit: 'XP', done: 15 } },
      });
      expect((await p.checkIn('u')).reason).toBe('goal_not_met');
      const lessons = await Promise.all([5, 5, 5].map((amount) => p.progress('u', amount)));
      expect(lessons.map(({ entry }) => entry?.kind)).toEqual(['check_in', undefined, undefined]);
      expect(await p.status('u')).toMatchObject({ streak: 1, balances: { points: 10 }, goal: { done: 30 } });
      expect((await p.checkIn('u')).outcome).toBe('duplicate');

      clock('2027-03-02');
      await p.progress('u', 12, { idempotencyKey: 'lesson' });
      expect(await p.progress('u', 12, { idempotencyKey: 'lesson' })).toMatchObject({
        replayed: true,
        status: { checkedInToday: false, goal: { done: 12 } },
      });
      clock('2027-03-03');
      expect(await p.progress('u', 8, { at: '2027-03-02T23:00:00Z' })).toMatchObject({
        day: '2027-03-02',
        status: { streak: 2, goal: { done: 0 } },
      });
      expect((await p.setGoal('u', 5)).entry).toMatchObject({ kind: 'set_goal', goal: 5 });
      expect((await p.progress('u', 5)).status).toMatchObject({ streak: 3, goal: { amount: 5 } });
      expect((await p.revoke('u', '2027-03-03')).status).toMatchObject({ streak: 2, goal: { done: 0 } });
      expect((await p.setGoal('u', null)).status.goal.amount).toBe(20);
    },
  );

  scenario(
    'rest days and weeks hold over years, and changes leave the past alone',
    { rest: weekends },
    async ({ daybit, p, clock, tap }) => {
      clock('2027-03-01');
      const workdays = daysFrom('2025-01-06', '2027-02-26').filter((day) => new Date(day).getUTCDay() % 6 !== 0);
      await p.importDays(rowsFor({ u: workdays }));
      await daybit.programs.put('p', { rest: weekends, weekGoal: 5 });
      expect((await p.status('u')).week).toEqual({ goal: 5, done: 0, streak: 112, longest: 112 });
      expect((await tap('u', daysFrom('2027-03-01', '2027-03-05'))).status).toMatchObject({
        streak: 565,
        week: { streak: 113 },
      });

      await daybit.programs.put('p', { weekGoal: 7 });
      expect(await p.status('u')).toMatchObject({ streak: 565, week: { goal: 5, streak: 113 } });
      clock('2027-03-08');
      expect(await p.status('u')).toMatchObject({ streak: 0, longestStreak: 565, week: { goal: 7, streak: 113 } });
      await daybit.flush();
      expect([await scores(p, 'streak'), await scores(p, 'week_streak')]).toEqual([[], ['u 113']]);
      clock('2027-03-15');
      expect(await scores(p, 'week_streak')).toEqual([]);
    },
  );
});

onStorages(['sqlite'], (storage) => {
  const scenario = scenariosOn(storage);

  scenario('progress and setGoal need a goal', {}, async ({ p }) => {
    await rejectsWith(p.progress('u', 1), 'invalid_input', /progress needs a goal/);
    await rejectsWith(p.setGoal('u', 1), 'invalid_input', /setGoal needs a goal/);
    for (const amount of [0, -1, 1.5, '5', undefined])
      await rejectsWith(p.progress('u', amount), 'invalid_input', /^amount/);
  });

  scenario(
    'a rest day holds a streak, uses no freeze and puts nobody at risk',
    { rest: weekends },
    async ({ p, clock, tap, marks }) => {
      await tap('u', '2027-03-04', '2027-03-05');
      await p.grant('u', { freezes: 1 });
      clock('2027-03-07T23:00:00Z');
      expect(await collect(p.atRisk({ withinHours: 3 }))).toEqual([]);
      clock('2027-03-08T23:00:00Z');
      expect(await collect(p.atRisk({ withinHours: 3, minStreak: 2 }))).toHaveLength(1);
      expect(await collect(p.atRisk({ withinHours: 3, minStreak: 3 }))).toEqual([]);
      expect((await p.checkIn('u')).status).toMatchObject({ streak: 3, totalDays: 3, balances: { freezes: 1 } });
      expect(await marks('u', '2027-03-05', '2027-03-09')).toEqual(['checked', 'rest', 'rest', 'checked', 'future']);
      expect(await marks('u', '2027-03-13', '2027-03-13')).toEqual(['rest']);
      expect((await p.history('u')).runs).toEqual([{ from: '2027-03-04', to: '2027-03-08', length: 3 }]);
    },
  );

  const holiday = { ...weekends, dates: daysFrom('2027-10-01', '2027-10-07'), except: ['2027-10-09'] };
  scenario(
    'a holiday holds, and the Saturday that is worked for it does not',
    { rest: holiday, ends: '2027-10-15' },
    async ({ tap, marks }) => {
      expect((await tap('u', '2027-09-30', '2027-10-08')).status.streak).toBe(2);
      expect((await tap('u', '2027-10-11')).status).toMatchObject({ streak: 1, longestStreak: 2 });
      expect(await marks('u', '2027-10-09', '2027-10-10')).toEqual(['missed', 'rest']);
      expect(await marks('u', '2027-10-16', '2027-10-16')).toEqual(['off']);
    },
  );

  scenario('ending rest days leaves the past alone', { rest: weekends }, async ({ daybit, p, clock, tap }) => {
    await tap('u', '2027-03-05', daysFrom('2027-03-08', '2027-03-12'));
    await daybit.programs.put('p', {});
    expect((await p.status('u')).streak).toBe(6);
    clock('2027-03-14');
    expect(await p.status('u')).toMatchObject({ streak: 0, longestStreak: 6 });
  });

  scenario('mending an earlier week tops a weekly streak up', weekly, async ({ p, clock, tap }) => {
    expect((await tap('u', '2027-03-01', '2027-03-07', '2027-03-09')).status.week).toEqual({
      goal: 2,
      done: 1,
      streak: 1,
      longest: 1,
    });
    clock('2027-03-15');
    expect((await p.status('u')).week).toMatchObject({ done: 0, streak: 0, longest: 1 });
    expect((await tap('u', '2027-03-15', '2027-03-16')).status).toMatchObject({ week: { streak: 1 }, balances: {} });
    expect(await p.makeUp('u', '2027-03-14')).toMatchObject({
      rewards: [{ rule: 'weeks', amount: 100 }],
      status: { week: { streak: 3, longest: 3 } },
    });
    expect((await p.revoke('u', '2027-03-14')).status.balances).toEqual({});
  });

  scenario('an excused week holds a weekly streak', weekly, async ({ p, tap }) => {
    await tap('u', '2027-03-01', '2027-03-02');
    await p.excuse('u', { from: '2027-03-08', to: '2027-03-14' });
    expect((await tap('u', '2027-03-15', '2027-03-16')).status.week.streak).toBe(2);
  });

  const sundays = {
    weekGoal: 2,
    weekStart: 'sunday',
    rewards: [{ id: 'two', count: 'week', every: 2, give: { points: 1 } }],
  };
  scenario('weeks can start on Sunday', sundays, async ({ daybit, tap }) => {
    expect(await tap('u', '2027-03-06', '2027-03-07')).toMatchObject({
      rewards: [],
      status: { week: { done: 1, streak: 0 } },
    });
    expect((await tap('u', '2027-03-08')).rewards).toHaveLength(1);
    await daybit.flush();
    const range = { from: '2027-03-06', to: '2027-03-07', by: 'week', weekStart: 'sunday' };
    expect(await daybit.analytics.active({ source: 'p', ...range })).toMatchObject([
      { period: '2027-02-28', users: 1 },
      { period: '2027-03-07', users: 1 },
    ]);
    expect(await daybit.analytics.rewards({ program: 'p', ...range })).toMatchObject([
      { period: '2027-03-07', issued: 1 },
    ]);
    for (const dryRun of [true, false])
      await rejectsWith(
        daybit.programs.put('p', { weekGoal: 2 }, { dryRun }),
        'invalid_input',
        /weekStart cannot change/,
      );
    expect((await daybit.programs.put('daily', { weekStart: 'sunday' })).version).toBe(2);
  });

  const wednesdays = {
    ...sundays,
    weekStart: 'wednesday',
    tasks: [{ id: 'share', per: 'week', limit: 1, give: { points: 10 } }],
  };
  scenario('weeks can start on any other day', wednesdays, async ({ daybit, p, tap }) => {
    expect((await tap('u', '2027-03-01', '2027-03-02')).status.week).toMatchObject({ done: 2, streak: 1 });
    await p.completeTask('u', 'share');
    expect((await tap('u', '2027-03-03')).status.week).toMatchObject({ done: 1, streak: 1 });
    expect((await p.completeTask('u', 'share')).status.balances).toEqual({ points: 21 });
    await daybit.flush();
    expect(await p.rank('week', 'u')).toMatchObject({ score: 1 });
    const periods = async (weekStart) => {
      const rows = await daybit.analytics.active({
        source: 'p',
        from: '2027-03-02',
        to: '2027-03-03',
        by: 'week',
        weekStart,
      });
      return rows.map(({ period }) => period);
    };
    expect(await periods('monday')).toEqual(['2027-W09']);
    expect(await periods('wednesday')).toEqual(['2027-02-24', '2027-03-03']);
    expect(await periods('saturday')).toEqual(['2027-02-27']);
    await rejectsWith(periods('wed'), 'invalid_input', /weekStart/);
  });

  scenario('a pause can end early', {}, async ({ p, clock, tap, marks }) => {
    await tap('u', '2027-03-01');
    expect((await p.excuse('u', { from: '2027-03-02', to: '2027-03-20' })).entry).toMatchObject({
      from: '2027-03-02',
      to: '2027-03-20',
    });
    clock('2027-03-04');
    expect(await p.endExcuse('u')).toMatchObject({
      entry: { kind: 'end_excuse', from: '2027-03-04', to: '2027-03-20' },
      status: { streak: 1 },
    });
    expect(await marks('u', '2027-03-03', '2027-03-05')).toEqual(['excused', 'open', 'future']);
    expect((await p.endExcuse('u')).outcome).toBe('duplicate');
  });

  scenario('habits that cannot work are refused', {}, async ({ daybit, p }) => {
    const everyDay = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
    const refused = [
      [{ rest: { weekdays: everyDay } }, /rest.weekdays has all seven/],
      [{ rest: { dates: daysFrom('2020-01-01', '2025-06-23') } }, /rest.dates must be a list of 0 to 2000/],
      [{ weekGoal: 8 }, /weekGoal must be a whole number from 1 to 7/],
      [{ rewards: weekly.rewards }, /rewards\[0\].count is week_streak, which needs a weekGoal/],
      [{ goal: { unit: 'XP' } }, /goal.amount is missing/],
    ];
    for (const [rules, message] of refused)
      await rejectsWith(daybit.programs.put('p', rules), 'invalid_input', message);
    await rejectsWith(p.leaderboard('week_streak'), 'invalid_input', /needs a weekGoal/);
  });

  scenario(
    "a shared wallet's books go by its owner's days",
    { timeZone: 'America/New_York' },
    async ({ daybit, p, clock }) => {
      await daybit.programs.put('event', { wallet: 'p', timeZone: 'Asia/Shanghai' });
      clock('2026-01-01T20:00:00Z');
      await daybit.program('event').grant('u', { points: 5 });
      await p.spend('u', { points: 3 });
      await daybit.flush();
      expect(await daybit.analytics.rewards({ program: 'p', from: '2026-01-01', to: '2026-01-01' })).toMatchObject([
        { issued: 5, spent: 3, outstanding: 2 },
      ]);
    },
  );
});
