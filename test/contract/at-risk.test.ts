import { expect } from 'vitest';
import { collect, daysFrom, rejectsWith, rowsFor, scenariosOn } from '../support/scenario.js';
import { onStorages } from '../support/storage.js';

const listed = async (p, options) => (await collect(p.atRisk({ withinHours: 24, ...options }))).map(({ user }) => user);
// March 1st is a Monday.
const march = (...days) => days.map((day) => `2027-03-${String(day).padStart(2, '0')}`);

onStorages(['sqlite'], (storage) => {
  const scenario = scenariosOn(storage);

  scenario('nobody who is blocked is at risk, but who is hidden is', {}, async ({ daybit, p, clock, tap }) => {
    for (const user of ['cheat', 'staff']) await tap(user, march(1));
    await Promise.all([daybit.users.block('cheat'), daybit.users.hide('staff')]);
    clock('2027-03-02');
    expect(await listed(p)).toEqual(['staff']);
    await rejectsWith(listed(p, { of: 'week' }), 'invalid_input', /no weekGoal/);
    await rejectsWith(listed(p, { of: 'month' }), 'invalid_input', /options\.of/);
  });

  scenario('with a weekGoal, those are at risk whose week needs today', { weekGoal: 3 }, async ({ p, clock }) => {
    clock('2027-03-13');
    await p.importDays(
      rowsFor({
        met: march(1, 2, 3, 10, 11, 12),
        spare: march(1, 2, 3, 11, 12),
        needs: march(1, 2, 3, 8),
        veteran: [...daysFrom('2026-11-02', '2027-03-07'), ...march(9)],
        came: march(1, 2, 3, 13),
        excused: march(1, 2, 3, 8),
        lost: march(1, 2, 3),
        beginner: march(12),
      }),
    );
    await p.excuse('excused', { from: '2027-03-09', to: '2027-03-09' });
    expect(await listed(p)).toEqual(['needs', 'veteran']);
    expect(await listed(p, { withinHours: 11 })).toEqual([]);
    expect([await listed(p, { minStreak: 18 }), await listed(p, { minStreak: 19 })]).toEqual([['veteran'], []]);
    expect(await listed(p, { of: 'day' })).toEqual(['beginner', 'met', 'spare']);
    expect(await listed(p, { of: 'day', minStreak: 3 })).toEqual(['met']);
    clock('2027-03-14');
    expect(await listed(p, { of: 'week' })).toEqual(['excused', 'spare']);
  });

  scenario('a freeze that will hold the week takes the risk away', { weekGoal: 2 }, async ({ p, clock, tap }) => {
    for (const user of ['bare', 'covered']) await tap(user, march(1, 2, 13));
    await p.grant('covered', { freezes: 1 });
    clock('2027-03-14');
    expect(await listed(p)).toEqual(['bare']);
    clock('2027-03-15');
    expect((await p.statuses(['bare', 'covered'])).map(({ week }) => week.streak)).toEqual([0, 1]);
  });

  const RESTING = { weekGoal: 1, weekStart: 'sunday', rest: { weekdays: ['sat'] } };
  scenario("a rest day holds no week, and a campaign's last week ends none", RESTING, async (staged) => {
    const { daybit, p, clock, tap } = staged;
    await tap('u', march(1));
    clock('2027-03-13');
    expect(await listed(p)).toEqual(['u']);
    await daybit.programs.put('p', { ...RESTING, ends: '2027-03-13' });
    expect(await listed(p)).toEqual([]);
    clock('2027-03-20');
    expect((await p.status('u')).week.streak).toBe(1);
  });

  scenario('months that were summed up before the program had a weekGoal count', {}, async ({ daybit, p, clock }) => {
    clock('2027-03-14');
    await p.importDays(rowsFor({ u: daysFrom('2026-11-02', '2027-03-07') }));
    await daybit.programs.put('p', { weekGoal: 1 });
    expect(await listed(p, { minStreak: 18 })).toEqual(['u']);
  });
});
