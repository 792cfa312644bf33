import { expect } from 'vitest';
import { addDays, daysFrom, rejectsWith, rowsFor, scenariosOn } from '../support/scenario.js';
import { onStorages, query } from '../support/storage.js';

/** The board of the week that holds a day, as "user score". */
async function weekOf({ daybit, p }, week) {
  await daybit.flush();
  const { total, entries } = await p.leaderboard('week', { week });
  expect(total).toBe(entries.length);
  return entries.map(({ user, score }) => `${user} ${score}`);
}

onStorages(['sqlite', 'mysql+redis', 'postgres', 'partitioned+redis', 'citus+redis'], (storage) => {
  const scenario = scenariosOn(storage);

  scenario('a week that is over follows every later change', { makeUp: { windowDays: 30 } }, async (staged) => {
    const { daybit, p, clock, tap } = staged;
    const lastWeek = () => weekOf(staged, '2027-03-03');
    await tap('a', '2027-03-01', '2027-03-02');
    await tap('b', '2027-03-03');
    await tap('guest', '2027-03-03', '2027-03-04');
    await tap('a', '2027-03-08');
    await tap('b', '2027-03-08');
    expect(await lastWeek()).toEqual(['a 2', 'guest 2', 'b 1']);

    await p.checkIn('a', { at: '2027-03-07T23:00Z' });
    expect(await lastWeek()).toEqual(['a 3', 'guest 2', 'b 1']);
    clock('2027-03-20');
    await p.makeUp('b', '2027-03-05');
    await p.revoke('a', '2027-03-01');
    await p.importDays(rowsFor({ c: daysFrom('2027-02-27', '2027-03-04') }));
    expect(await lastWeek()).toEqual(['c 4', 'a 2', 'b 2', 'guest 2']);
    await daybit.users.merge('guest', 'b', { balances: 'add' });
    await daybit.users.hide('c');
    expect(await lastWeek()).toEqual(['b 3', 'a 2']);
    await daybit.users.show('c');
    await daybit.users.erase('a');
    expect(await lastWeek()).toEqual(['c 4', 'b 3']);

    await daybit.programs.put('p', { rest: { weekdays: ['sun'] } });
    expect(await lastWeek()).toEqual(['c 4', 'b 3']);
    expect(await weekOf(staged, '2027-02-28')).toEqual(['c 2']);
  });

  scenario('a week can lie partly in months that are summed up', { makeUp: { windowDays: 30 } }, async (staged) => {
    const { p, tap } = staged;
    await tap('u', '2027-03-29', '2027-03-31', '2027-04-01', '2027-04-20');
    await p.makeUp('u', '2027-04-02');
    expect(await weekOf(staged, '2027-03-29')).toEqual(['u 4']);
    await p.revoke('u', '2027-04-01');
    expect(await weekOf(staged, '2027-03-29')).toEqual(['u 3']);
    await p.importDays(rowsFor({ u: ['1970-01-01', '2027-03-30', '2027-04-03'] }));
    expect(await p.rank('week', 'u', { week: '2027-04-04' })).toMatchObject({ rank: 1, score: 5, total: 1 });
  });

  const farWest = { timeZone: 'Etc/GMT+12', dayStart: '23:00', weekStart: 'friday' };
  scenario('the oldest week is kept to its last moment, and deleted some days later', farWest, async (staged) => {
    const { p, clock, tap, options } = staged;
    await tap('early', '2027-01-02T12:00Z');
    // It is still Thursday for the program, and Saturday for this user.
    clock('2027-04-03T10:59Z');
    await p.checkIn('east', { timeZone: 'Pacific/Kiritimati' });
    expect(await weekOf(staged, '2027-01-01')).toEqual(['early 1']);
    expect(await weekOf(staged)).toEqual([]);
    clock('2027-04-03T11:00Z');
    await rejectsWith(weekOf(staged, '2027-01-01'), 'invalid_input', /week/);
    expect(await weekOf(staged)).toEqual(['east 1']);

    await tap('late', '2027-04-10T12:00Z');
    await p.revoke('early', '2027-01-01');
    expect(await weekOf(staged, '2027-04-02')).toEqual(['east 1']);
    expect(await query(options.database, "SELECT valid_until FROM daybit_boards WHERE board = 'week'")).toHaveLength(2);
  });

  scenario('a campaign that has ended keeps its weeks', { ends: '2027-03-09' }, async (staged) => {
    await staged.tap('a', '2027-03-01', '2027-03-09');
    await staged.tap('b', '2027-03-01', '2027-03-02');
    staged.clock(addDays('2027-03-07', 12 * 7));
    await staged.p.revoke('b', '2027-03-01');
    expect(await weekOf(staged, '2027-03-01')).toEqual(['a 1', 'b 1']);
    expect(await weekOf(staged, '2027-03-09')).toEqual(['a 1']);
  });

  scenario('verify finds an earlier week that is wrong, and a repair counts it again', {}, async (staged) => {
    await staged.tap('u', '2027-03-01', '2027-05-01');
    await staged.daybit.flush();
    const before = Date.parse('2027-04-01') / 86_400_000;
    await query(staged.options.database, `DELETE FROM daybit_boards WHERE board = 'week' AND valid_until < ${before}`);
    expect((await staged.daybit.verify({ repair: true })).problems).toMatchObject([{ kind: 'board' }]);
    expect(await weekOf(staged, '2027-03-01')).toEqual(['u 1']);
  });
});
