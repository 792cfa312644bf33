import { expect } from 'vitest';
import { collect, daysFrom, rejectsWith, rowsFor, scenariosOn } from '../support/scenario.js';
import { onStorages, TWO_PER_ENGINE } from '../support/storage.js';

const march = (...days) => days.map((day) => `2027-03-${String(day).padStart(2, '0')}`);
const MARCH = { from: '2027-03-01', to: '2027-03-31' };
/** Each step or day as "how many reached it/how many of them are open". */
const figures = (answer) => (answer.steps ?? answer).map(({ users, reached, open }) => `${users ?? reached}/${open}`);

onStorages(TWO_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('a user enters once, and only a repeated source needs a later day', {}, async ({ daybit, p, clock }) => {
    clock('2027-04-30');
    await p.importDays(rowsFor({ once: march(1), late: march(1, 9, 10), edge: [...march(31), '2027-04-07'] }));
    await daybit.importEvents('order', rowsFor({ once: march(1), late: march(9) }));
    await daybit.flush();
    const funnel = async (...steps) => figures(await daybit.analytics.funnel({ steps, ...MARCH }));
    expect(await funnel('p', 'p')).toEqual(['3/0', '1/0']);
    expect(await funnel('p', 'order', 'p')).toEqual(['3/0', '1/0', '1/0']);
    await rejectsWith(funnel('p', 'nothing'), 'not_found');
  });

  scenario('a window ends by the clock of the next step', { timeZone: 'Asia/Tokyo' }, async ({ daybit, p, clock }) => {
    clock('2027-03-08T16:00:00Z');
    await p.importDays(rowsFor({ member: march(1) }));
    await daybit.importEvents('signup', rowsFor({ visitor: march(1) }));
    await daybit.flush();
    expect(figures(await daybit.analytics.funnel({ steps: ['signup', 'p'], ...MARCH }))).toEqual(['1/0', '0/0']);
    expect(figures(await daybit.analytics.funnel({ steps: ['p', 'signup'], ...MARCH }))).toEqual(['1/1', '0/0']);
  });

  scenario('a user whose day is ahead of the program counts at once', {}, async ({ daybit, p, tap }) => {
    await p.setTimeZone('east', 'Pacific/Kiritimati');
    await tap('east', '2027-03-08T12:00:00Z', '2027-03-09T12:00:00Z');
    await daybit.flush();
    const { analytics } = daybit;
    expect(await analytics.count({ active: 'p', ...MARCH, inARow: 2 })).toBe(1);
    expect(figures(await analytics.funnel({ steps: ['p', 'p', 'p'], ...MARCH }))).toEqual(['1/0', '1/1', '0/0']);
    expect(figures(await analytics.dropOff({ source: 'p', ...MARCH, length: 3 }))).toEqual(['1/0', '1/1', '0/0']);
    expect(figures(await analytics.funnel({ steps: ['p', 'p'], ...MARCH, from: '2027-03-10' }))).toEqual([
      '1/1',
      '0/0',
    ]);
  });

  scenario('Monday follows Friday', { rest: { weekdays: ['sat', 'sun'] } }, async ({ daybit, p, clock }) => {
    clock('2027-03-15');
    await p.importDays(rowsFor({ over: march(5, 8), weekend: march(6, 7), both: march(5, 6, 8), friday: march(12) }));
    await daybit.flush();
    const { analytics } = daybit;
    const inARow = async (days) => (await collect(analytics.users({ active: 'p', ...MARCH, inARow: days }))).sort();
    expect([await inARow(1), await inARow(2), await inARow(3)]).toEqual([
      ['both', 'friday', 'over'],
      ['both', 'over'],
      [],
    ]);
    const dropOff = async (from) => figures(await analytics.dropOff({ source: 'p', ...MARCH, from, length: 3 }));
    expect(await dropOff('2027-03-01')).toEqual(['3/1', '2/0', '0/0']);
    expect(await dropOff('2027-03-08')).toEqual(['1/1', '0/0', '0/0']);
    clock('2027-03-16');
    expect(await dropOff('2027-03-08')).toEqual(['1/0', '0/0', '0/0']);
  });

  scenario("a campaign's end stops no clock", { ends: '2027-03-07' }, async ({ daybit, tap, clock }) => {
    await tap('u', march(6, 7));
    await daybit.flush();
    const dropOff = async () => figures(await daybit.analytics.dropOff({ source: 'p', ...MARCH, length: 3 }));
    clock('2027-03-08');
    expect(await dropOff()).toEqual(['1/0', '1/1', '0/0']);
    clock('2027-03-09');
    expect(await dropOff()).toEqual(['1/0', '1/0', '0/0']);
  });

  scenario('a run is followed for a year past the range', {}, async ({ daybit, clock }) => {
    clock('2028-06-01');
    const days = { whole: daysFrom('2027-03-01', '2028-02-29'), short: daysFrom('2027-03-01', '2028-02-28') };
    await daybit.importEvents('login', rowsFor(days));
    await daybit.flush();
    const rows = await daybit.analytics.dropOff({ source: 'login', from: '2027-03-01', to: '2027-03-01', length: 366 });
    expect(figures(rows)).toEqual([...Array(365).fill('2/0'), '1/0']);
    const ever = { active: 'login', from: '1970-01-01', to: '2199-12-31' };
    expect(await collect(daybit.analytics.users({ ...ever, inARow: 366 }))).toEqual(['whole']);
  });
});
