// An erased user's entries stay without the user, so that the books still add up.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { addingUp, erasedIn, summaryOf } from '../support/books.js';
import { collect, crowd, scenariosOn, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, open, query, storages, temporaryFolder } from '../support/storage.js';

const rules = {
  timeZone: 'Asia/Shanghai',
  assets: { points: { expires: { days: 10 } } },
  rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }],
  tasks: [{ id: 'share', give: { gems: 1 }, per: 'day' }],
  items: [{ id: 'mug', cost: { points: 4 } }],
};
const YEAR = { from: '2026-01-01', to: '2026-12-31' };
const countIn = async ({ database }, table) =>
  Number((await query(database, `SELECT COUNT(*) AS n FROM daybit_${table}`))[0].n);

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('rows and packed entries stay as they were, but for the texts', rules, async ({ daybit, p, clock }) => {
    const texts = { note: 'for Mei', privateNote: 'a friend', actor: 'Ana' };
    clock('2026-01-30T17:00:00Z');
    await p.checkIn('mei', texts);
    const { entry } = await p.buy('mei', 'mug', { ...texts, quantity: 2, idempotencyKey: 'order' });
    clock('2026-02-09');
    await daybit.archive();
    await p.completeTask('mei', 'share', { times: 3 });
    await p.reverse('mei', { entry: entry.id }, texts);
    const before = await collect(p.entries(YEAR));
    await daybit.users.erase('mei');

    const kept = before.map(({ entry: { note: _n, privateNote: _p, actor: _a, key: _k, ...entry }, ...item }) => ({
      ...item,
      user: null,
      entry,
    }));
    const changes = [
      { asset: 'gems', amount: -3 },
      { asset: 'points', amount: -10 },
    ];
    const erasure = { id: expect.any(String), at: '2026-02-09T12:00:00.000Z', kind: 'erase', changes };
    expect(kept).toHaveLength(4);
    expect(await collect(p.entries(YEAR))).toEqual([
      ...kept,
      { user: null, program: 'p', bookedOn: '2026-02-09', entry: erasure },
    ]);
    await addingUp(daybit, 'p', YEAR);
  });

  scenario("an erased guest's entries cannot be reversed through the account", rules, async ({ daybit, p }) => {
    await p.checkIn('guest');
    const { entry } = await p.buy('guest', 'mug', { idempotencyKey: 'order' });
    await daybit.users.merge('guest', 'mei', { balances: 'add' });
    await daybit.users.erase('guest');
    for (const named of [{ key: 'order' }, { entry: entry.id }])
      expect(await p.reverse('mei', named)).toMatchObject({
        reason: 'no_such_entry',
        status: { balances: { points: 6 } },
      });
  });

  scenario(
    'what is due expires on its own days, and only the rest is erased',
    rules,
    async ({ daybit, p, clock, tap }) => {
      await tap('mei', '2026-01-01', '2026-01-03', '2026-01-09');
      clock('2026-01-16');
      await daybit.users.erase('mei');
      expect((await erasedIn(p, YEAR)).slice(3)).toEqual([
        '2026-01-12 p expire points -10',
        '2026-01-14 p expire points -10',
        '2026-01-16 p erase points -10',
      ]);
      expect(await addingUp(daybit, 'p', YEAR)).toMatchObject({ points: { issued: 30, expired: 20, erased: 10 } });
    },
  );

  scenario('a shared wallet is closed in its owner, also where the rows cannot be read', rules, async (staged) => {
    const { daybit, p, options } = staged;
    await daybit.programs.put('spring', { wallet: 'p', timeZone: 'America/Lima', maxFreezes: 2 });
    const spring = daybit.program('spring');
    for (const user of ['whole', 'no-wallet', 'no-spring', 'neither']) {
      await spring.grant(user, { gems: 9, freezes: 1 });
      await p.spend(user, { gems: 2 });
    }
    await daybit.flush();
    await query(
      options.database,
      `UPDATE daybit_members SET state = SUBSTR(state, 1, 3)
        WHERE user_id = 'neither' OR (user_id = 'no-wallet' AND source = 2) OR (user_id = 'no-spring' AND source = 3)`,
    );
    for (const user of ['whole', 'no-wallet', 'no-spring', 'neither']) await daybit.users.erase(user);
    const closing = async (program, name) =>
      (await erasedIn(program, YEAR)).filter((line) => line.includes(`${name} erase`));
    expect(await closing(p, 'p')).toEqual(Array(4).fill('2026-01-01 p erase gems -7'));
    expect(await closing(spring, 'spring')).toEqual(Array(4).fill('2026-01-01 spring erase freezes -1'));
    expect(await addingUp(daybit, 'p', YEAR)).toMatchObject({ gems: { issued: 36, spent: 8, erased: 28 } });
  });

  scenario('a copy has them, with memos, booked days and places in a wallet', rules, async (staged) => {
    const { daybit, p, clock, options } = staged;
    await daybit.programs.put('spring', { wallet: 'p' });
    for (const day of ['2026-01-30T17:00:00Z', '2026-02-09']) {
      clock(day);
      for (const user of ['gone', 'mei', 'kai']) {
        await daybit.program('spring').grant(user, { points: 9 }, { idempotencyKey: day });
        await p.completeTask(user, 'share');
        await daybit.program('spring').reverse(user, { key: day }, { amounts: { points: 4 } });
      }
    }
    await daybit.archive();
    await daybit.users.erase('gone');
    // Through a file, whose rows have no partitions.
    const [file, target] = [join(temporaryFolder(), 'between.db'), await storage.fresh()];
    await daybit.transfer.copyTo(file);
    const { verified } = await (await open({ database: file, now: options.now })).transfer.copyTo(target.database);
    const copy = await open({ ...target, now: options.now });
    const answersOf = async (one) => [
      await collect(one.program('p').entries(YEAR)),
      await one.program('p').statement('mei', { asset: 'points' }),
    ];
    expect([verified.problems, await answersOf(copy)]).toEqual([[], await answersOf(daybit)]);
    const tooMuch = await copy
      .program('spring')
      .reverse('kai', { key: '2026-01-30T17:00:00Z' }, { amounts: { points: 6 } });
    expect(tooMuch).toMatchObject({ reason: 'exceeds_entry' });
  });

  scenario('many are read, dropped by age and deleted with their program in steps', rules, async (staged) => {
    const { daybit, p, clock, options } = staged;
    for (const day of ['2026-01-01', '2026-01-20']) {
      clock(day);
      await Promise.all(crowd(2100).map(() => p.grant('busy', { gems: 1 })));
    }
    await daybit.users.erase('busy');
    expect(await addingUp(daybit, 'p', YEAR)).toMatchObject({ gems: { issued: 4200, erased: 4200 } });
    expect(await daybit.archive({ ledgerDays: 10 })).toMatchObject({ droppedEntries: 2100 });
    expect(await countIn(options, 'erased_entries')).toBe(2101);
    await daybit.programs.delete('p', { confirm: 'p' });
    await daybit.flush();
    expect(await countIn(options, 'erased_entries')).toBe(0);
  });

  scenario(
    'an expiry that is filed in a month that is packed, or dropped, is read and kept like any',
    rules,
    async (staged) => {
      const { daybit, p, clock, options } = staged;
      const users = ['packed', 'dropped', 'erased'];
      for (const user of users)
        for (const lastDay of ['2026-01-20', '2026-02-20']) await p.grant(user, { gems: 5 }, { lastDay });
      clock('2026-03-09');
      // The archive job writes due expiries first. It passes over users who are busy, as it does over these.
      const passOver = async (settings) => {
        await query(options.database, 'UPDATE daybit_expiries SET last_day = last_day + 1000');
        await daybit.archive(settings);
        await query(options.database, 'UPDATE daybit_expiries SET last_day = last_day - 1000');
      };
      const kindsOf = async (user) => (await p.ledger(user)).entries.map(({ kind }) => kind).join();
      await passOver({});
      await p.checkIn('packed');
      const ledger = await p.ledger('packed');
      expect([await kindsOf('packed'), (await daybit.verify()).problems]).toEqual([
        'check_in,expire,expire,grant,grant',
        [],
      ]);
      await passOver({});
      expect([await p.ledger('packed'), await countIn(options, 'ledger')]).toEqual([ledger, 1]);

      await passOver({ ledgerDays: 30 });
      await p.checkIn('dropped');
      await daybit.users.erase('erased');
      expect([await kindsOf('dropped'), (await daybit.verify()).problems]).toEqual([
        'check_in,expire,expire,carried_forward',
        [],
      ]);
      await daybit.archive({ ledgerDays: 30 });
      // An expiry ages from when it was written, so that a repair can still undo one that came too early.
      for (const user of ['packed', 'dropped'])
        expect(await kindsOf(user)).toBe('check_in,expire,expire,carried_forward');
      expect(await erasedIn(p, { ...YEAR, from: '2026-02-10' })).toEqual([
        '2026-02-21 p expire gems -5',
        '2026-03-09 p erase',
      ]);
      await addingUp(daybit, 'p', { ...YEAR, from: '2026-02-10' });
      // By now only the expiry of the check-in's points is young enough to stay.
      clock('2026-04-20');
      await daybit.archive({ ledgerDays: 30 });
      expect([await kindsOf('dropped'), (await daybit.verify()).problems]).toEqual(['expire,carried_forward', []]);
    },
  );
});

describe('on SQLite', () => {
  const [sqlite] = storages;

  test.each(['add', 'drop'])(
    'the entries of an account and its guest add up after a merge with %s',
    async (balances) => {
      const { daybit, p, tap } = await stage(sqlite, rules);
      await tap('guest', '2026-01-01', '2026-01-02');
      await tap('mei', '2026-01-02');
      await daybit.users.merge('guest', 'mei', { balances });
      await daybit.users.erase('mei');
      expect((await erasedIn(p, YEAR)).filter((line) => line.includes('erase'))).toEqual([
        '2026-01-02 p erase',
        `2026-01-02 p erase points ${balances === 'add' ? -20 : -10}`,
      ]);
      await addingUp(daybit, 'p', YEAR);
      expect((await daybit.verify()).problems).toEqual([]);
    },
  );

  test('an entry that cannot be read stays without changes', async () => {
    const { daybit, p, tap, options } = await stage(sqlite, rules);
    await tap('mei', '2026-01-01', '2026-01-02');
    await query(options.database, `UPDATE daybit_ledger SET changes = 'mei' WHERE previous_day IS NULL`);
    await daybit.users.erase('mei');
    expect((await collect(p.entries(YEAR))).map(summaryOf)).toEqual([
      '2026-01-01 p check_in',
      '2026-01-02 p check_in points 10',
      '2026-01-02 p erase points -20',
    ]);
  });
});
