// What a page is told, so that it need not guess: the gaps in a calendar, what a write drew, and whether it was recorded.
import { expect } from 'vitest';
import { linesOf } from '../../src/books/columns.js';
import { collect, rowsFor, scenariosOn } from '../support/scenario.js';
import { onStorages, TWO_PER_ENGINE } from '../support/storage.js';

const makeUp = { windowDays: 10, cost: { points: 5 } };
const gapsOf = async (p, month) =>
  (await p.calendar('u', month)).gaps.map(({ days }) => days.map((day) => day.slice(5)));

onStorages(TWO_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('a gap reaches across months and rest days, from mark to mark', {}, async ({ daybit, p, clock }) => {
    await daybit.programs.put('p', { makeUp, rest: { weekdays: ['sun'] } });
    clock('2026-03-07');
    await p.importDays(rowsFor({ u: ['2026-02-20', '2026-02-26', '2026-03-03'] }));
    await p.excuse('u', { from: '2026-03-05', to: '2026-03-05' });
    // March 1 is a Sunday. The gap after February 20 begins too long ago, although February 25 could be made up.
    const across = ['02-27', '02-28', '03-02'];
    expect(await gapsOf(p, '2026-02')).toEqual([across]);
    expect(await gapsOf(p)).toEqual([across, ['03-04'], ['03-06']]);
    expect(await gapsOf(p, '2026-01')).toEqual([]);

    const [{ days, cost }] = (await p.calendar('u')).gaps;
    expect(cost).toEqual({ points: 15 });
    await p.grant('u', cost);
    expect((await p.makeUpDays('u', days, { maxCost: cost })).status.balances).toEqual({});
    expect(await gapsOf(p)).toEqual([['03-04'], ['03-06']]);
  });

  scenario('a gap that the rules would not let be mended whole is not listed', {}, async ({ daybit, p, clock }) => {
    clock('2026-03-10');
    await p.importDays(rowsFor({ u: ['2026-03-02', '2026-03-06'] }));
    const under = async (rules) => {
      await daybit.programs.put('p', rules);
      return gapsOf(p);
    };
    const first = ['03-03', '03-04', '03-05'];
    expect(await under({})).toEqual([]);
    expect(await under({ makeUp: { windowDays: 6 } })).toEqual([['03-07', '03-08', '03-09']]);
    expect(await under({ makeUp: { ...makeUp, perMonth: 2 }, ends: '2026-03-08' })).toEqual([['03-07', '03-08']]);
    // The days before the first join nothing.
    expect(await under({ makeUp: { ...makeUp, beforeFirstDay: true }, ends: '2026-03-06' })).toEqual([first]);
    await daybit.users.block('u');
    expect(await gapsOf(p)).toEqual([]);
  });

  const drawing = {
    pools: {
      blank: { prizes: [{ id: 'thanks', weight: 1, give: {} }] },
      chest: { prizes: [{ id: 'coins', weight: 1, give: { points: 8 } }] },
    },
    rewards: [{ id: 'daily', count: 'total', every: 1, give: { blank: 1, chest: 1 } }],
  };
  const draws = [
    { pool: 'blank', prize: 'thanks', won: {} },
    { pool: 'chest', prize: 'coins', won: { points: 8 } },
  ];

  scenario('an entry lists its draws, also a blank and a prize that was withheld', drawing, async ({ daybit, p }) => {
    expect((await p.checkIn('u')).entry.draws).toEqual(draws);
    expect((await p.spend('u', { points: 8 })).entry).not.toHaveProperty('draws');
    await p.revoke('u', '2026-01-01');
    const { entry } = await p.checkIn('u');
    expect(entry).toMatchObject({ draws, changes: [], withheld: [{ asset: 'points', amount: 8 }] });
    expect((await p.ledger('u')).entries[0]).toEqual(entry);

    await daybit.users.erase('u');
    const kept = await collect(p.entries({ from: '2026-01-01', to: '2026-01-01' }));
    expect(kept.find((item) => item.entry.id === entry.id).entry).toEqual(entry);
  });

  scenario('an export has the draws of an entry once', drawing, async ({ p }) => {
    const { entry } = await p.grant('u', { chest: 2 });
    expect(linesOf(entry).map((line) => line.draws)).toEqual([JSON.stringify([draws[1], draws[1]]), undefined]);
  });

  const selling = { items: [{ id: 'mug', cost: {} }] };
  scenario('a dry run with a key tells whether its write was recorded, and makes none', selling, async ({ p }) => {
    const buy = (dryRun) => p.buy('u', 'mug', { maxCost: {}, idempotencyKey: 'tap', dryRun });
    expect(await buy(true)).toMatchObject({ replayed: false, entry: null });
    const bought = await buy(false);
    expect(bought.replayed).toBe(false);
    expect(await buy(true)).toEqual({ ...bought, replayed: true });
  });
});
