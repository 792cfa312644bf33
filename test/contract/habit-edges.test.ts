import { expect } from 'vitest';
import { rowsFor, scenariosOn } from '../support/scenario.js';
import { onStorages } from '../support/storage.js';

const tenADay = { id: 'daily', count: 'total', every: 1, give: { points: 10 } };

onStorages(['sqlite'], (storage) => {
  const scenario = scenariosOn(storage);

  scenario(
    'a weekly streak stays as on the last day of a campaign, for a user who has days long after it',
    { weekGoal: 1, ends: '2026-01-20' },
    async ({ daybit, p, clock, tap }) => {
      await tap('a', '2026-01-06', '2026-01-13');
      clock('2026-04-20');
      await p.importDays(rowsFor({ a: ['2026-04-19'] }));
      await daybit.flush();
      const entries = [{ rank: 1, user: 'a', score: 2 }];
      expect((await p.status('a')).week.streak).toBe(2);
      expect((await p.leaderboard('week_streak')).entries).toEqual(entries);
      expect((await p.leaderboard('week_streak', { among: ['a'] })).entries).toEqual(entries);
      expect(await p.rank('week_streak', 'a')).toEqual({ rank: 1, score: 2, total: 1, ahead: 0 });
    },
  );

  scenario(
    'a weekly streak that reached the week before the last of a campaign stays, where the campaign ends with a month',
    { weekGoal: 1, ends: '2026-05-31' },
    async ({ daybit, p, clock }) => {
      clock('2026-06-20');
      await p.importDays(rowsFor({ a: ['2026-05-12', '2026-05-19', '2026-06-19'] }));
      await p.grant('a', { points: 1 });
      await daybit.flush();
      expect((await p.status('a')).week.streak).toBe(2);
      expect((await p.leaderboard('week_streak')).entries).toEqual([{ rank: 1, user: 'a', score: 2 }]);
    },
  );

  scenario(
    "a revoke does not charge for a guest's points that had expired unwritten when they were merged",
    { rewards: [tenADay], assets: { points: { expires: { days: 2 } } } },
    async ({ daybit, p, clock, tap }) => {
      await tap('guest', '2026-01-01');
      clock('2026-01-10');
      await p.checkIn('mei');
      await daybit.users.merge('guest', 'mei', { balances: 'add' });
      const { status } = await p.revoke('mei', '2026-01-01');
      expect([status.balances, status.overpaid]).toEqual([{ points: 10 }, []]);
    },
  );

  scenario(
    'a revoke takes back a day that lay among the excused days that were ended',
    { timeZone: 'Pacific/Kiritimati', rewards: [tenADay] },
    async ({ p, tap, marks }) => {
      await tap('a', '2026-01-05T20:00:00Z');
      await p.setTimeZone('a', 'America/New_York');
      await p.excuse('a', { from: '2026-01-05', to: '2026-01-08' });
      await p.endExcuse('a');
      expect(await marks('a', '2026-01-05', '2026-01-07')).toEqual(['open', 'checked', 'future']);
      expect((await p.revoke('a', '2026-01-06')).status.balances).toEqual({});
    },
  );
});
