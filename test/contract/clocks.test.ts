// Changes of a program's clock, kept zones, and counters after a campaign.
import { expect } from 'vitest';
import { daysFrom, rejectsWith, scenariosOn } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, query } from '../support/storage.js';

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario(
    'an earlier start of day excuses the day that it skips, for those whom it moves',
    { dayStart: '04:00' },
    async ({ daybit, p, clock, tap, marks, options }) => {
      await p.setTimeZone('tokyo', 'Asia/Tokyo');
      for (const user of ['u', 'tokyo']) await tap(user, daysFrom('2027-03-04', '2027-03-06'));
      await p.grant('u', { freezes: 1 });
      clock('2027-03-08T01:00Z');
      const states = () => query(options.database, 'SELECT state FROM daybit_members ORDER BY slot');
      const before = await states();
      await daybit.programs.put('p', { dayStart: '00:00' });
      expect(await states()).toEqual(before);

      expect(await p.status('u')).toMatchObject({ today: '2027-03-08', streak: 3, balances: { freezes: 1 } });
      expect([await marks('u', '2027-03-06', '2027-03-08'), await marks('tokyo', '2027-03-06', '2027-03-08')]).toEqual([
        ['checked', 'excused', 'open'],
        ['checked', 'missed', 'open'],
      ]);
      expect((await p.leaderboard('streak')).entries).toEqual([{ rank: 1, user: 'u', score: 3 }]);
      expect((await tap('u', '2027-03-08T02:00Z')).status).toMatchObject({
        streak: 4,
        totalDays: 4,
        balances: { freezes: 1 },
      });
      await p.revoke('u', '2027-03-07');
      await p.checkIn('newcomer');
      for (const user of ['u', 'newcomer']) expect(await marks(user, '2027-03-07', '2027-03-07')).toEqual(['missed']);
    },
  );

  scenario(
    "a new zone for the program or the database breaks no streak, across a month's end too",
    {},
    async ({ daybit, p, clock, tap }) => {
      await tap('u', '2027-03-29', '2027-03-30');
      clock('2027-03-31T20:00Z');
      await daybit.changeTimeZone('Asia/Shanghai');
      clock('2027-04-01T12:00Z');
      await daybit.programs.put('p', { timeZone: 'Pacific/Kiritimati' });
      expect(await p.rank('streak', 'u')).toMatchObject({ rank: 1, score: 2 });
      expect((await p.leaderboard('streak')).total).toBe(1);
      expect(await p.checkIn('u')).toMatchObject({ day: '2027-04-02', status: { streak: 3 } });
    },
  );

  scenario('keepTimeZone keeps the zone of a check-in that has an instant', {}, async ({ p, clock }) => {
    clock('2027-03-02T03:00Z');
    const synced = { at: '2027-03-01T18:00:00-08:00', timeZone: 'America/Los_Angeles' };
    expect((await p.checkIn('u', synced)).status).toMatchObject({ timeZone: 'UTC', checkedInToday: false });
    for (const user of ['u', 'v']) {
      expect(await p.checkIn(user, { ...synced, keepTimeZone: true })).toMatchObject({
        day: '2027-03-01',
        status: { timeZone: 'America/Los_Angeles', checkedInToday: true },
      });
    }
    await rejectsWith(p.checkIn('u', { at: synced.at, keepTimeZone: true }), 'invalid_input', /needs timeZone/);
  });

  const counts = ['streak', 'month_streak', 'month', 'week', 'total', 'longest'];
  const rewards = counts.map((count) => ({ id: count, count, steps: Array(7).fill({ points: 1 }) }));
  scenario(
    'every cycle stays as it was when a campaign ends',
    { ends: '2027-03-31', rewards },
    async ({ p, clock, tap }) => {
      await tap('u', daysFrom('2027-03-29', '2027-03-31'));
      for (const day of ['2027-04-01', '2027-04-02', '2027-09-01']) {
        clock(day);
        expect((await p.status('u')).cycles.map(({ done }) => done)).toEqual([3, 3, 3, 3, 3, 3]);
      }
    },
  );
});
