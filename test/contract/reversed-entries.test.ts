// A reversal finds its entry wherever that lies, and only if it is the user's.
import { expect } from 'vitest';
import { rejectsWith, scenariosOn } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages } from '../support/storage.js';

const key = (idempotencyKey, more) => ({ idempotencyKey, ...more });
const answerTo = ({ outcome, reason }) => reason ?? outcome;
const rules = {
  tasks: [{ id: 'lesson', give: { points: 10 }, per: 'month', every: 2 }],
  items: [{ id: 'mug', cost: { points: 5 }, stock: { total: 3, perUser: 2 } }],
};

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario("an entry that is not the user's in this program is none", rules, async ({ daybit, p }) => {
    await daybit.programs.put('spring', { wallet: 'p' });
    const idOf = async (write) => (await write).entry.id;
    const own = await idOf(p.grant('u', { points: 1 }));
    const [start, source, slot, version] = own.split('_');
    const ids = [
      await idOf(p.grant('other', { points: 1 }, key('theirs'))),
      await idOf(daybit.program('spring').grant('u', { points: 1 }, key('elsewhere'))),
      ...['nonsense', "' OR 1=1", '积分', own.toUpperCase(), `${own} `, `${own}_0`, `${own}_99999`],
      ...['0', '2', `0${version}`, '9'.repeat(15), '9'.repeat(40)].map((other) =>
        [start, source, slot, other].join('_'),
      ),
      [start, source, '9'.repeat(10), version].join('_'),
      [`${start.slice(0, 8)}zzzzzzzzz`, source, slot, version].join('_'),
    ];
    const targets = [
      ...ids.map((entry) => ({ entry })),
      ...['theirs', 'elsewhere', 'constructor'].map((key) => ({ key })),
    ];
    for (const target of targets)
      expect([target, answerTo(await p.reverse('u', target))]).toEqual([target, 'no_such_entry']);
    expect(answerTo(await p.reverse('new', { entry: own }))).toBe('no_such_entry');
    for (const target of [
      {},
      own,
      null,
      { entry: own, key: 'k' },
      { entry: 7 },
      { entry: '' },
      { entry: 'x'.repeat(1e6) },
    ])
      await rejectsWith(p.reverse('u', target), 'invalid_input');
    expect((await p.reverse('u', { entry: own })).entry.reverses).toBe(own);

    await daybit.users.erase('other');
    await p.grant('other', { points: 1 });
    for (const target of [{ entry: ids[0] }, { key: 'theirs' }])
      expect(answerTo(await p.reverse('other', target))).toBe('no_such_entry');
  });

  const daily = { makeUp: { windowDays: 7 }, assets: { points: { expires: { days: 1 } } } };

  scenario('no other kind of entry can be reversed', daily, async ({ daybit, p, clock }) => {
    await p.checkIn('u');
    await p.grant('u', { points: 2 }, key('gift'));
    await p.reverse('u', { key: 'gift' }, key('undo', { amounts: { points: 1 } }));
    clock('2026-01-05');
    await p.makeUpDays('u', ['2026-01-02'], key('mend'));
    await p.checkIn('guest');
    await daybit.users.merge('guest', 'u', { balances: 'add' });
    const others = (await p.ledger('u')).entries.filter(({ kind }) => kind !== 'grant');
    expect(others.map(({ kind }) => kind)).toEqual(['merge', 'make_up', 'expire', 'reversal', 'check_in']);
    for (const target of [...others.map(({ id }) => ({ entry: id })), { key: 'undo' }, { key: 'mend' }])
      expect(answerTo(await p.reverse('u', target))).toBe('not_reversible');
  });

  scenario('packed entries can be reversed, and dropped ones cannot', rules, async ({ daybit, p, clock }) => {
    const dropped = [await p.grant('u', { points: 100 }, key('gift')), await p.completeTask('u', 'lesson', key('old'))];
    clock('2026-02-10');
    const { entry } = await p.completeTask('u', 'lesson');
    await p.completeTask('u', 'lesson');
    await p.buy('u', 'mug', key('mug'));
    clock('2026-05-01');
    const archived = await daybit.archive({ ledgerDays: 100 });
    expect([archived.droppedEntries, archived.packedEntries > 0]).toEqual([2, true]);

    for (const { entry } of dropped)
      for (const target of [{ entry: entry.id }, { key: entry.key }])
        expect(answerTo(await p.reverse('u', target))).toBe('no_such_entry');
    await p.reverse('u', { entry: entry.id });
    expect((await p.reverse('u', { key: 'mug' })).status.balances).toEqual({ points: 100 });
    clock('2026-12-01');
    await daybit.archive();
    expect(answerTo(await p.reverse('u', { entry: entry.id }))).toBe('duplicate');
  });

  scenario(
    "a guest's entries go with them through every merge, and are reversed once",
    rules,
    async ({ daybit, p, clock }) => {
      const merge = (guest, account) => daybit.users.merge(guest, account, { balances: 'add' });
      const gift = async (user, points) => ({
        entry: (await p.grant(user, { points }, key(`gift ${points}`))).entry.id,
      });
      const [first, second] = [await gift('phone', 100), await gift('tablet', 200)];
      await p.reverse('phone', first, { amounts: { points: 30 } });
      await merge('phone', 'tablet');
      expect(answerTo(await p.reverse('phone', first))).toBe('no_such_entry');
      clock('2026-01-02');
      const returned = await gift('phone', 400);
      await merge('tablet', 'mei');
      expect(answerTo(await p.reverse('mei', returned))).toBe('no_such_entry');
      expect(answerTo(await p.reverse('tablet', { key: 'gift 100' }))).toBe('no_such_entry');
      expect(answerTo(await p.reverse('mei', first, { amounts: { points: 71 } }))).toBe('exceeds_entry');
      expect((await p.reverse('mei', { key: 'gift 100' }, { amounts: { points: 20 } })).status.balances).toEqual({
        points: 250,
      });

      await merge('mei', 'phone');
      clock('2026-04-01');
      await daybit.archive();
      const left = [];
      for (const target of [first, returned, { key: 'gift 200' }])
        left.push((await p.reverse('phone', target)).status.balances.points);
      expect(left).toEqual([600, 200, undefined]);
      await merge('phone', 'mei');
      for (const target of [first, second, returned])
        expect(answerTo(await p.reverse('mei', target))).toBe('duplicate');
    },
  );

  scenario('a merge that drops balances brings no entry, and no task', rules, async ({ daybit, p }) => {
    const { entry } = await p.completeTask('guest', 'lesson', key('lessons', { times: 3 }));
    await p.buy('guest', 'mug');
    await daybit.users.merge('guest', 'u', { balances: 'drop' });
    for (const user of ['guest', 'u'])
      for (const target of [{ entry: entry.id }, { key: 'lessons' }])
        expect(answerTo(await p.reverse(user, target))).toBe('no_such_entry');
    expect([(await p.status('u')).tasks, await p.items('u')]).toMatchObject([[{ done: 0, paid: 0 }], [{ left: 1 }]]);
  });

  scenario("a guest's task and purchase are reversed in the joined counts", rules, async ({ daybit, p, clock }) => {
    await p.completeTask('guest', 'lesson', key('january', { times: 3 }));
    await p.buy('guest', 'mug', key('mug', { quantity: 2 }));
    await p.completeTask('u', 'lesson', key('own'));
    clock('2026-02-01');
    await p.completeTask('u', 'lesson');
    const { programs } = await daybit.users.merge('guest', 'u', { balances: 'add' });
    expect([programs[0].balances, answerTo(await p.buy('u', 'mug'))]).toEqual([{ points: 10 }, 'limit_reached']);
    const left = [];
    for (const name of ['mug', 'own', 'january'])
      left.push((await p.reverse('u', { key: name })).status.balances.points);
    expect(left).toEqual([20, 10, undefined]);
    expect(await p.status('u')).toMatchObject({ overpaid: [], tasks: [{ done: 1 }] });
    expect(await p.items('u')).toMatchObject([{ left: 2 }]);
  });
});
