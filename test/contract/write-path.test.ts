import { expect, test } from 'vitest';
import { idempotencyOf } from '../../src/members/write.js';
import { daysFrom, rejectsWith, scenariosOn, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, query } from '../support/storage.js';

// Receipts store these. If one changes, a retry across the upgrade is a conflict.
test.each([
  [{ kind: 'check_in' }, {}, '_kSozM2J'],
  [{ kind: 'check_in', atMs: 5, timeZone: 'UTC', keepTimeZone: true }, { note: 'n', privateNote: 'p' }, 'HLHjFeHF'],
  [{ kind: 'progress', atMs: 5, amount: 3 }, {}, '5AoEDcD7'],
  [{ kind: 'set_goal', amount: null }, {}, 'rnntv-dv'],
  [{ kind: 'make_up', day: 9, maxCost: { b: 1, a: 2 } }, {}, 'lA1prEm7'],
  [{ kind: 'excuse', range: { from: 1, to: 2 } }, {}, '2-VJZjqm'],
  [{ kind: 'grant', amounts: { give: 1, a: 2 }, lastDay: 7 }, { note: 'n' }, 'AvbJakHg'],
  [{ kind: 'spend', cost: { b: 1, a: 2 }, give: {} }, { privateNote: 'p' }, '1LTj6vjj'],
])('the hashes of %j stay as they are stored', (command, remarks, call) => {
  expect(idempotencyOf('k', command, remarks)).toMatchObject({ key: 'glTDKakoUPbVOd03', call });
});

const pays = (points) => ({ rewards: [{ id: 'daily', count: 'total', every: 1, give: { points } }] });
const phones = (stock) => ({ pools: { wheel: { prizes: [{ id: 'phone', weight: 1, give: { phones: 1 }, stock }] } } });

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('revokes in one batch each go by the rules that paid their day', pays(1), async ({ daybit, p, tap }) => {
    const days = daysFrom('2026-01-01', '2026-01-03');
    for (const [index, day] of days.entries()) {
      await tap('u', day);
      await daybit.programs.put('p', pays(10 ** (index + 1)));
    }
    const results = await Promise.all(days.map((day) => p.revoke('u', day)));
    expect(results.map(({ status }) => status.balances.points)).toEqual([110, 100, undefined]);
  });

  scenario("a batch that spans midnight keeps to each day's stock", phones({ perDay: 1 }), async ({ p, clock }) => {
    await Promise.all(['u', 'v', 'w', 'x'].map((user) => p.checkIn(user)));
    const draw = (user, day) => {
      clock(day);
      return p.grant(user, { wheel: 1 });
    };
    await draw('u', '2026-01-03');
    const results = await Promise.all([draw('v', '2026-01-02'), draw('w', '2026-01-02'), draw('x', '2026-01-03')]);
    const [v = 0, w = 0, x = 0] = results.map(({ status }) => status.balances.phones);
    expect([v + w, x]).toEqual([1, 0]);
  });

  scenario('a dry run of a purchase sees that a pool is sold out', phones({ total: 1 }), async ({ daybit, p }) => {
    const buy = (options) => p.spend('u', { tickets: 1 }, { give: { wheel: 1 }, ...options });
    await p.grant('u', { tickets: 2 });
    const { batches, batchedCalls, recorded } = daybit.stats();
    expect(await buy({ dryRun: true })).toMatchObject({ outcome: 'recorded', status: { balances: { tickets: 1 } } });
    expect(daybit.stats()).toMatchObject({ batches, batchedCalls, recorded });
    expect((await buy()).status.balances).toEqual({ tickets: 1, phones: 1 });
    expect((await buy({ dryRun: true })).reason).toBe('sold_out');
  });

  scenario('dry runs in a batch do not let its draws pass the stock', phones({ total: 1 }), async ({ p }) => {
    const users = ['u', 'v', 'w', 'x', 'y', 'z'];
    await Promise.all(users.map((user) => p.grant(user, { tickets: 1 })));
    const buy = (user, index) => p.spend(user, { tickets: 1 }, { give: { wheel: 1 }, dryRun: index % 2 === 0 });
    const results = await Promise.all(users.map(buy));
    expect(results.filter(({ entry }) => entry)).toHaveLength(1);
    expect(await p.stock()).toMatchObject([{ won: 1, left: 0 }]);
  });

  scenario('a dry run sees a block that outlasted an erasure', {}, async ({ daybit, p }) => {
    await daybit.users.block('u');
    await daybit.users.erase('u');
    expect((await p.checkIn('u', { dryRun: true })).reason).toBe('blocked');
  });

  test('a lost version of the rules fails only the revoke that needs it', async () => {
    const { daybit, p, tap, options } = await stage(storage, pays(1));
    await tap('u', '2026-01-01');
    await daybit.programs.put('p', pays(10));
    await tap('v', '2026-01-01');
    await query(options.database, 'DELETE FROM daybit_programs WHERE version = 1 AND source > 1');
    const [, revoked] = await Promise.all([
      rejectsWith(p.revoke('u', '2026-01-01'), 'damaged'),
      p.revoke('v', '2026-01-01'),
    ]);
    expect(revoked.entry.changes).toMatchObject([{ amount: -10 }]);
  });
});
