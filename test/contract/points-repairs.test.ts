// What `verify`, its repairs and the privacy export know of tasks, purchases, reversals and guarantees.
import { expect, test } from 'vitest';
import { addDays, rejectsWith, scenariosOn, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, query } from '../support/storage.js';

const DAMAGE_STATE = 'UPDATE daybit_members SET state = SUBSTR(state, 1, 3)';
const rules = {
  assets: { points: { expires: { days: 10 } } },
  tasks: [
    { id: 'share', give: { points: 5 }, per: 'day', limit: 2 },
    { id: 'profile', give: { growth: 100 }, limit: 1 },
  ],
  items: [{ id: 'mug', cost: { points: 10 }, stock: { total: 3, perUser: 2 } }],
  levels: { asset: 'growth', at: { silver: 100 } },
  pools: {
    chest: {
      prizes: [
        { id: 'small', weight: 1e9, give: { gems: 1 } },
        { id: 'big', weight: 1, give: { gems: 50 }, guaranteedBy: 5 },
      ],
    },
  },
};
const key = (idempotencyKey, more) => ({ idempotencyKey, ...more });
const memosIn = ({ database }) => query(database, 'SELECT * FROM daybit_memos ORDER BY slot, source, name');
const parsed = (rows) => rows.map((row) => ({ ...row, value: JSON.parse(row.value) }));

/** Leaves a memo of every kind, some of them brought by a guest who is erased. */
async function leaveMemos({ daybit, p, clock }) {
  await p.grant('u', { points: 100 }, key('gift'));
  await p.spend('u', { points: 100 }, key('order'));
  for (const user of ['u', 'guest']) await p.completeTask(user, 'share', key(`${user} shares`, { times: 2 }));
  await p.grant('guest', { gems: 9 }, key('welcome'));
  await p.reverse('guest', { key: 'welcome' }, { amounts: { gems: 4 } });
  clock('2026-01-02');
  await p.completeTask('u', 'share');
  await p.reverse('u', { key: 'u shares' }, { times: 1 });
  await p.reverse('u', { key: 'gift' });
  await p.reverse('u', { key: 'order' }, { amounts: { points: 30 } });
  await daybit.users.merge('guest', 'u', { balances: 'add' });
  await daybit.users.erase('guest');
  clock('2026-01-03');
  await p.completeTask('u', 'share');
}

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('an unreadable state comes back with its tasks, purchases, draws and debts', rules, async (staged) => {
    const { daybit, p, clock, options } = staged;
    await daybit.programs.put('spring', { wallet: 'p', tasks: [{ id: 'order', give: { points: 1 }, per: 'week' }] });
    const spring = daybit.program('spring');
    await spring.completeTask('u', 'order', key('order', { times: 30 }));
    await p.completeTask('u', 'profile');
    await p.buy('u', 'mug', { quantity: 2 });
    await p.grant('u', { chest: 7 });
    clock('2026-01-02');
    await spring.reverse('u', { key: 'order' }, { times: 25 });
    await p.completeTask('u', 'share');
    for (const points of [1, 2]) await spring.grant('u', { points });
    const before = await daybit.users.export('u');
    expect(before.programs[0].status).toMatchObject({ overpaid: [{ amount: 7 }], guarantees: [{ within: 3 }] });

    await query(options.database, DAMAGE_STATE);
    expect((await daybit.verify({ repair: true })).repaired).toBe(true);
    expect(await daybit.users.export('u')).toEqual(before);
    const { entry } = await p.grant('u', { points: 20 });
    expect((await p.statement('u', { asset: 'points' })).lines[0]).toMatchObject({ entry, balance: 13 });
  });

  const damages = {
    missing: 'DELETE FROM daybit_memos',
    unreadable: "UPDATE daybit_memos SET value = '{'",
    'of another shape': "UPDATE daybit_memos SET value = '[1]'",
  };
  for (const [name, damage] of Object.entries(damages))
    scenario(`memos that are ${name} are written again`, rules, async (staged) => {
      const { daybit, p, options } = staged;
      await leaveMemos(staged);
      const before = await memosIn(options);
      expect(new Set(before.map((memo) => memo.name.split(' ')[0])).size).toBe(4);
      expect((await daybit.verify()).problems).toEqual([]);

      await query(options.database, damage);
      const { problems, repaired } = await daybit.verify({ repair: true });
      expect(problems.map(({ kind, user }) => `${kind} ${user}`)).toEqual(before.map(() => 'memos u'));
      expect(repaired).toBe(true);
      expect(parsed(await memosIn(options))).toEqual(parsed(before));
      expect((await p.reverse('u', { key: 'order' }, { amounts: { points: 71 } })).reason).toBe('exceeds_entry');
    });

  scenario('memos from an older backup are brought up to date', rules, async ({ daybit, p, clock, options }) => {
    await p.completeTask('u', 'share', key('shares', { times: 2 }));
    clock('2026-01-02');
    await p.completeTask('u', 'share');
    await p.reverse('u', { key: 'shares' }, { times: 1 });
    const older = await memosIn(options);
    await p.reverse('u', { key: 'shares' });
    for (const { name, value } of older)
      await query(options.database, `UPDATE daybit_memos SET value = '${value}' WHERE name = '${name}'`);
    expect((await daybit.verify({ repair: true })).problems.map(({ detail }) => detail.split('.')[0])).toEqual([
      'The memo of the task share until 2026-01-01 is not what their ledger says',
      'The memo of what has been reversed of an entry has less than their ledger',
    ]);
    expect((await p.reverse('u', { key: 'shares' })).outcome).toBe('duplicate');
  });

  scenario('a count of sales that is too low is raised, once', rules, async ({ daybit, p, options }) => {
    for (const user of ['u', 'v', 'w']) await p.grant(user, { points: 50, chest: 1 });
    await p.buy('u', 'mug', { quantity: 2 });
    await query(options.database, 'DELETE FROM daybit_stock');
    expect((await daybit.verify()).problems).toMatchObject([
      { kind: 'stock', source: 'p', detail: expect.stringContaining('2 fewer of the item mug') },
      { kind: 'stock', source: 'p', detail: expect.stringContaining('3 fewer of the prize small of chest') },
    ]);
    await Promise.all([daybit.verify({ repair: true }), daybit.verify({ repair: true })]);
    expect((await p.buy('v', 'mug')).outcome).toBe('recorded');
    await daybit.users.erase('v');
    expect((await p.buy('w', 'mug')).reason).toBe('sold_out');
  });

  scenario(
    'the export has every period of a task, and what was bought and won',
    rules,
    async ({ daybit, p, clock }) => {
      await p.completeTask('u', 'share', key('shares', { times: 3 }));
      await p.completeTask('u', 'profile');
      await p.buy('u', 'mug');
      await p.grant('u', { chest: 2 });
      clock('2026-01-02');
      await p.completeTask('u', 'share');
      await p.reverse('u', { key: 'shares' }, { times: 1 });
      await daybit.programs.put('p', { ...rules, tasks: [], items: [] });
      expect((await daybit.users.export('u')).programs).toMatchObject([
        {
          status: { level: { id: 'silver' }, guarantees: [{ pool: 'chest', prize: 'big', within: 3 }] },
          tasks: [
            { task: 'profile', until: null, done: 1, paid: 1 },
            { task: 'share', until: '2026-01-01', done: 2, paid: 2 },
            { task: 'share', until: '2026-01-02', done: 1, paid: 1 },
          ],
          purchases: [{ item: 'mug', quantity: 1 }],
          prizes: [
            { pool: 'chest', prize: 'big', won: 0, drawsTowardsGuarantee: 2 },
            { pool: 'chest', prize: 'small', won: 2, drawsTowardsGuarantee: 0 },
          ],
        },
      ]);
    },
  );
});

onStorages(['sqlite'], (storage) => {
  const scenario = scenariosOn(storage);

  scenario(
    'an unreadable memo whose entries were dropped needs a decision',
    rules,
    async ({ daybit, p, clock, options }) => {
      await p.completeTask('u', 'share');
      clock('2026-01-09');
      await p.completeTask('u', 'share');
      await daybit.archive({ ledgerDays: 3 });
      await query(options.database, "UPDATE daybit_memos SET value = ''");
      expect(await daybit.verify({ repair: true })).toMatchObject({
        repaired: false,
        problems: [{ kind: 'memos', needsDecision: true }],
      });
      await rejectsWith(daybit.users.export('u'), 'damaged');
      expect((await daybit.verify({ repair: true, trustLedger: true })).repaired).toBe(true);
      expect(await memosIn(options)).toEqual([]);
    },
  );

  scenario(
    'a member who is rebuilt without entries can reverse their next ones',
    {},
    async ({ daybit, p, clock, options }) => {
      for (const name of ['a', 'b', 'c']) await p.grant('u', { gems: 5 }, key(name));
      for (const name of ['b', 'c']) await p.reverse('u', { key: name });
      clock('2026-01-09');
      await daybit.archive({ ledgerDays: 3 });
      await query(options.database, DAMAGE_STATE);
      expect((await daybit.verify({ repair: true })).repaired).toBe(true);
      const { entry } = await p.grant('u', { gems: 1 });
      expect((await p.reverse('u', { entry: entry.id })).outcome).toBe('recorded');
    },
  );

  scenario(
    'a merge of more memos than an entry notes is no fault',
    {
      tasks: Array.from({ length: 101 }, (_, index) => ({ id: `t${index}`, give: { gems: 1 }, per: 'day', limit: 1 })),
    },
    async ({ daybit, p, clock }) => {
      await p.completeTask('u', 't0');
      for (let day = 0; day < 21; day++) {
        clock(addDays('2026-01-01', day));
        await Promise.all(Array.from({ length: 101 }, (_, index) => p.completeTask('guest', `t${index}`)));
      }
      await daybit.users.merge('guest', 'u', { balances: 'add' });
      expect((await daybit.users.export('u')).programs[0].tasks[0]).toMatchObject({ done: 2, paid: 1 });
    },
  );

  test('what a clock that was ahead let expire comes back, though old entries were dropped under it', async () => {
    const { daybit, p, clock } = await stage(storage, rules);
    await p.grant('u', { points: 500 });
    clock('2026-06-01');
    await daybit.archive({ ledgerDays: 30 });
    await daybit.archive({ ledgerDays: 30 });
    clock('2026-01-02');
    expect((await daybit.verify({ repair: true })).repaired).toBe(true);
    expect((await p.status('u')).balances).toEqual({ points: 500 });
    expect((await daybit.verify()).problems).toEqual([]);
  });
});
