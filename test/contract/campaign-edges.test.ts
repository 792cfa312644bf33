import { expect } from 'vitest';
import { scenariosOn } from '../support/scenario.js';
import { onStorages } from '../support/storage.js';

onStorages(['sqlite'], (storage) => {
  const scenario = scenariosOn(storage);

  scenario(
    'a revoke cancels a debt that its check-in both made and paid off with a prize',
    {
      pools: { chest: { prizes: [{ id: 'card', weight: 1, give: { cards: 1 } }] } },
      rewards: [{ id: 'run', count: 'streak', milestones: { 1: { cards: 1 }, 3: { chest: 1 } } }],
    },
    async ({ p, tap }) => {
      const { status: before } = await tap('a', '2026-01-01', '2026-01-03');
      const { entry } = await p.checkIn('a', { at: new Date('2026-01-02T12:00:00Z') });
      expect(entry.withheld).toEqual([{ rule: 'run', asset: 'cards', amount: 1 }]);
      const { status } = await p.revoke('a', '2026-01-02');
      expect([status.balances, status.overpaid]).toEqual([before.balances, []]);
    },
  );

  scenario(
    'a prize that an excuse won goes back once, however many of its days are revoked',
    {
      pools: { chest: { prizes: [{ id: 'card', weight: 1, give: { cards: 1 } }] } },
      rewards: [{ id: 'run', count: 'streak', every: 2, give: { chest: 1 } }],
    },
    async ({ p, tap }) => {
      await tap('a', '2026-01-01', '2026-01-03', '2026-01-05');
      expect((await p.excuse('a', { from: '2026-01-02', to: '2026-01-04' })).status.balances).toEqual({ cards: 1 });
      await tap('a', '2026-01-06');
      expect((await p.revoke('a', '2026-01-02')).status).toMatchObject({ balances: { cards: 1 }, overpaid: [] });

      // Runs of 1 and 4 become runs of 1, 1 and 3. The draw that this loses was another day's.
      await tap('a', '2026-01-07');
      const { status } = await p.revoke('a', '2026-01-04');
      expect([status.balances, status.overpaid]).toEqual([{ cards: 2 }, [{ rule: 'run', asset: 'chest', amount: 1 }]]);
    },
  );

  const secondDayPays = (points) => ({ rewards: [{ id: 'run', count: 'streak', milestones: { 2: { points } } }] });

  scenario(
    'an excused day is valued by the excuse that marked it, not by a later one that overlaps it',
    secondDayPays(10),
    async ({ daybit, p, tap }) => {
      await tap('a', '2026-01-01', '2026-01-03');
      expect((await p.excuse('a', { from: '2026-01-02', to: '2026-01-02' })).status.balances).toEqual({ points: 10 });
      await daybit.programs.put('p', secondDayPays(1));
      await p.excuse('a', { from: '2026-01-02', to: '2026-01-04' });
      expect((await p.revoke('a', '2026-01-02')).status.balances).toEqual({});
    },
  );

  scenario(
    'a revoke lets nothing off for what had expired before its day was paid',
    {
      assets: { points: { expires: { days: 0 } } },
      rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 5 } }],
    },
    async ({ daybit, p, clock }) => {
      await p.grant('a', { points: 7 });
      clock('2026-01-02T01:00:00Z');
      await daybit.archive();
      const { day, status } = await p.checkIn('a', { timeZone: 'America/New_York' });
      expect([day, status.balances]).toEqual(['2026-01-01', { points: 5 }]);
      expect((await p.revoke('a', day)).status.balances).toEqual({});
    },
  );

  scenario(
    'an imported day in the range of an excuse takes nothing, after entries have been dropped too',
    secondDayPays(10),
    async ({ daybit, p, tap, clock }) => {
      await p.importDays([{ user: 'a', day: '2026-01-01' }]);
      await tap('a', '2026-01-03');
      await p.excuse('a', { from: '2026-01-01', to: '2026-01-02' });
      clock('2026-06-01');
      expect((await daybit.archive({ ledgerDays: 30 })).droppedEntries).toBe(2);
      expect((await p.revoke('a', '2026-01-01')).status.balances).toEqual({ points: 10 });
    },
  );

  scenario(
    'a late check-in that joins two runs is boosted only on what it would have paid on time',
    {
      rewards: [{ id: 'run', count: 'streak', steps: [{ points: 1 }, { points: 2 }, { points: 3 }] }],
      boosts: [{ id: 'double', times: 2 }],
    },
    async ({ p, tap }) => {
      await tap('a', '2026-01-01', '2026-01-03');
      expect((await p.checkIn('a', { at: new Date('2026-01-02T12:00:00Z') })).rewards).toEqual([
        { rule: 'run', asset: 'points', amount: 4 },
        { rule: 'double', asset: 'points', amount: 2 },
      ]);
    },
  );
});
