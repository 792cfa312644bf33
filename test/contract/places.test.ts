import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backUp } from '../support/backup.js';
import { collect, crowd, scenariosOn, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, open, query, TWO_PER_ENGINE, temporaryFolder } from '../support/storage.js';
import { until } from '../support/until.js';

const places = { places: true };
const upTo = (last, first = 1) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const placesIn = (results) => results.map(({ place }) => place);
const sorted = (numbers) => numbers.toSorted((a, b) => a - b);
const checkInAll = async (p, users) => placesIn(await Promise.all(users.map((user) => p.checkIn(user))));
const heldBy = async (p, ...users) => placesIn(await Promise.all(users.map((user) => p.status(user))));

async function boardOf({ daybit, p }) {
  await daybit.flush();
  return (await p.leaderboard('today')).entries.map(({ rank, user }) => `${rank} ${user}`);
}

onStorages(TWO_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario("a day's check-ins are numbered, and a repeat shows its place in the status", places, async (staged) => {
    const { p, clock } = staged;
    const first = await p.checkIn('a', { idempotencyKey: 'k' });
    expect(first).toMatchObject({ place: 1, entry: { place: 1 }, status: { place: 1 } });
    expect((await p.checkIn('b')).place).toBe(2);
    expect(await p.checkIn('a', { idempotencyKey: 'k' })).toEqual({ ...first, replayed: true });
    const repeat = await p.checkIn('b');
    expect([repeat.outcome, repeat.place, repeat.status.place]).toEqual(['duplicate', undefined, 2]);
    expect(await heldBy(p, 'a', 'b', 'nobody')).toEqual([1, 2, null]);
    expect(await boardOf(staged)).toEqual(['1 a', '2 b']);

    clock('2026-01-02');
    expect([await heldBy(p, 'a'), await boardOf(staged)]).toEqual([[null], []]);
    expect([(await p.checkIn('b')).place, (await p.checkIn('a')).place]).toEqual([1, 2]);
    expect(await p.checkIn('a', { idempotencyKey: 'k' })).toMatchObject({ place: 1, status: { place: 2 } });
    expect(placesIn((await p.ledger('a')).entries)).toEqual([2, 1]);
  });
});

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);
  /** With partitions, calls that arrive together go into different batches. */
  const inBatchOrder = storage.isPartitioned ? sorted : (numbers) => numbers;

  scenario('two instances leave no gap and no tie, for new users and known ones', places, async (staged) => {
    const { daybit, p, options } = staged;
    const other = (await open(options)).program('p');
    const users = crowd(300);
    await daybit.tags.add('known', users.slice(100, 200));
    await Promise.all(users.slice(200).map((user) => p.grant(user, { gems: 1 })));
    const given = await Promise.all([checkInAll(p, users), checkInAll(other, users.toReversed())]);
    expect(sorted(given.flat().filter(Boolean))).toEqual(upTo(300));
  });

  scenario(
    'places follow the order of the calls, also when some are decided again',
    {},
    async ({ daybit, p, clock }) => {
      const prizes = [{ id: 'mug', weight: 1, give: { mugs: 1 }, stock: { total: 1 } }];
      await daybit.programs.put('p', {
        ...places,
        pools: { wheel: { prizes, otherwise: { sorry: 1 } } },
        rewards: [{ id: 'spin', count: 'total', every: 2, give: { wheel: 1 } }],
      });
      await p.checkIn('b');
      await Promise.all(['a', 'c', 'd'].map((user) => p.grant(user, { gems: 1 })));
      clock('2026-01-02');
      // Only b draws, and so needs a second attempt. The grant puts d first in the batch.
      const granting = p.grant('d', { gems: 1 });
      const keyed = ['a', 'b', 'c', 'd'].map((user) => p.checkIn(user, { idempotencyKey: user }));
      const [results] = await Promise.all([Promise.all(keyed), granting]);
      expect(inBatchOrder(placesIn(results))).toEqual([1, 2, 3, 4]);
      expect(await p.stock()).toMatchObject([{ pool: 'wheel', prize: 'mug', won: 1, wonToday: 1, left: 0 }]);
    },
  );

  scenario("a user's calls that arrive together each see the place before them", places, async (staged) => {
    const { p } = staged;
    // A tap without a key asks Redis first, and so could be overtaken.
    const results = await Promise.all([
      p.checkIn('a', { idempotencyKey: 'k' }),
      p.checkIn('a', { idempotencyKey: 'k' }),
      p.checkIn('a', { idempotencyKey: 'repeat' }),
      p.revoke('a', '2026-01-01'),
      p.checkIn('a', { idempotencyKey: 'again' }),
      p.grant('a', { gems: 1 }),
    ]);
    expect(placesIn(results)).toEqual([1, 1, undefined, undefined, 2, undefined]);
    expect(results.map(({ status }) => status.place)).toEqual([1, 1, 1, null, 2, 2]);
    expect(await boardOf(staged)).toEqual(['2 a']);
  });

  scenario("only a check-in for the program's today takes a number", {}, async ({ daybit, p }) => {
    await daybit.programs.put('p', { ...places, lateHours: 48, makeUp: { windowDays: 7, beforeFirstDay: true } });
    await daybit.users.hide('staff');
    await daybit.users.block('cheat');
    await p.importDays([{ user: 'moved', day: '2026-01-01' }]);
    const results = [
      await p.checkIn('staff'),
      await p.checkIn('cheat'),
      await p.checkIn('moved'),
      await p.checkIn('a', { dryRun: true }),
      await p.checkIn('a', { at: '2025-12-31T20:00:00Z' }),
      await p.makeUp('a', '2025-12-30'),
      await p.checkIn('ahead', { timeZone: 'Pacific/Kiritimati' }),
    ];
    expect(results.map(({ outcome }) => outcome).join(' ')).toBe(
      'recorded refused duplicate recorded recorded recorded recorded',
    );
    for (const { place, entry, status } of results)
      expect([place, entry?.place, status.place]).toEqual([undefined, undefined, null]);
    expect((await p.checkIn('a', { at: '2026-01-01T08:00:00Z' })).place).toBe(1);
    expect((await p.checkIn('abroad', { timeZone: 'Asia/Tokyo' })).place).toBe(2);
  });

  scenario('progress and a lowered goal get a place', { ...places, goal: { amount: 10 } }, async ({ p }) => {
    expect(placesIn([await p.progress('a', 6), await p.progress('b', 6), await p.checkIn('b')])).toEqual(Array(3));
    expect(await p.progress('b', 4)).toMatchObject({ place: 1, entry: { place: 1 } });
    expect(await p.setGoal('a', 5)).toMatchObject({ place: 2, entry: { kind: 'check_in', place: 2 } });
    expect(placesIn((await p.ledger('a')).entries)).toEqual([2, undefined]);
  });

  scenario('an item or a pool may be called places', {}, async ({ daybit, p }) => {
    await daybit.programs.put('p', {
      ...places,
      items: [{ id: 'places', cost: { points: 1 }, stock: { perDay: 1 } }],
      pools: { places: { prizes: [{ id: 'places', weight: 1, give: { points: 5 } }] } },
      rewards: [{ id: 'spin', count: 'total', every: 1, give: { places: 1 } }],
    });
    await p.checkIn('a');
    expect([(await p.buy('a', 'places')).outcome, (await p.checkIn('b')).place]).toEqual(['recorded', 2]);
    expect(await p.stock()).toMatchObject([{ won: 2, wonToday: 2 }]);
  });

  scenario('programs that share a wallet each have their own numbers', places, async ({ daybit, p }) => {
    const rewards = [{ id: 'daily', count: 'total', every: 1, give: { points: 5 } }];
    await daybit.programs.put('spring', { ...places, wallet: 'p', rewards });
    const spring = daybit.program('spring');
    await p.checkIn('early');
    expect(placesIn(await Promise.all([spring.checkIn('a'), p.checkIn('a')]))).toEqual([1, 2]);
    expect([await heldBy(spring, 'a', 'early'), await heldBy(p, 'a')]).toEqual([[1, null], [2]]);
    expect(placesIn([...(await spring.ledger('a')).entries, ...(await p.ledger('a')).entries])).toEqual([1, 2]);
  });

  scenario('no number is given again after a revoke, a merge, an erasure or a pause', places, async (staged) => {
    const { daybit, p } = staged;
    for (const user of ['guest', 'revoked', 'account', 'hidden', 'erased']) await p.checkIn(user);
    await p.revoke('revoked', '2026-01-01');
    await daybit.users.merge('guest', 'account', { balances: 'add' });
    await daybit.users.hide('hidden');
    await daybit.users.erase('erased');
    expect(await heldBy(p, 'guest', 'revoked', 'account', 'hidden', 'erased')).toEqual([null, null, 1, 4, null]);

    await daybit.programs.put('p', {});
    expect([(await p.checkIn('meanwhile')).place, await heldBy(p, 'account')]).toEqual([undefined, [null]]);
    await daybit.programs.put('p', places);
    expect([(await p.checkIn('revoked')).place, (await p.checkIn('erased')).place]).toEqual([6, 7]);
    expect(await boardOf(staged)).toEqual(['1 account', '6 revoked', '7 erased']);
    const stored = await collect(p.entries({ from: '2026-01-01', to: '2026-01-01' }));
    expect(sorted(stored.flatMap(({ entry }) => entry.place ?? []))).toEqual(upTo(7));
    expect(stored.find(({ entry }) => entry.place === 5).user).toBeNull();
  });

  scenario('a day goes on counting when the clock is turned back into it', places, async (staged) => {
    const { daybit, p, tap, clock } = staged;
    await tap('both', '2026-01-01T23:00:00Z');
    await tap('first', '2026-01-01T23:59:59Z');
    await daybit.flush();
    await tap('second', '2026-01-02T00:00:00Z');
    await tap('both', '2026-01-02T01:00:00Z');
    expect(await boardOf(staged)).toEqual(['1 second', '2 both']);

    await daybit.programs.put('p', { ...places, dayStart: '04:00' });
    expect((await p.checkIn('second')).place).toBe(3);
    expect(await heldBy(p, 'both', 'first', 'second')).toEqual([1, 2, 3]);
    expect(await boardOf(staged)).toEqual(['1 both', '2 first', '3 second']);
    expect((await daybit.verify()).problems).toEqual([]);
    clock('2026-01-02T04:00:00Z');
    expect((await p.checkIn('first')).place).toBe(3);
    expect(await boardOf(staged)).toEqual(['1 second', '2 both', '3 first']);
  });

  scenario('webhooks and packed entries have the place', places, async ({ daybit, p, clock }) => {
    const heard = [];
    await daybit.webhooks.handle('all', ({ data }) => void heard.push(data.entry));
    const entries = [(await p.checkIn('a')).entry, (await p.checkIn('b')).entry];
    const worker = daybit.startWorker();
    await until(() => heard.length === 2);
    await worker.stop();
    expect(heard.toSorted((a, b) => a.place - b.place)).toEqual(entries);
    clock('2026-04-01');
    await daybit.archive();
    expect((await p.ledger('b')).entries).toEqual([entries[1]]);
  });

  test('a check-in whose row the database refuses takes no number from its batch', async () => {
    const { p, options } = await stage(storage, places);
    for (const user of crowd(5)) await p.grant(user, { gems: 1 });
    await query(options.database, 'UPDATE daybit_ledger SET version = 2 WHERE slot = 3');
    const settled = await Promise.allSettled(crowd(5).map((user) => p.checkIn(user)));
    expect(settled[3].reason.code).toBe('damaged');
    expect(inBatchOrder(settled.flatMap(({ value }) => value?.place ?? []))).toEqual([1, 2, 3, 4]);
  });

  test('a copy and a restored backup go on from the last place that they hold', async () => {
    const { daybit, p, options } = await stage(storage, places, { onError: () => {} });
    await checkInAll(p, ['a', 'b']);
    const database = join(temporaryFolder(), 'copy.db');
    await daybit.transfer.copyTo(database);
    expect((await (await open({ database, now: options.now })).program('p').checkIn('c')).place).toBe(3);

    await daybit.flush();
    const putBack = await backUp(options.database, storage);
    await p.checkIn('lost');
    await daybit.flush();
    await putBack();
    expect((await p.checkIn('c')).place).toBe(3);
    await expect.poll(() => heldBy(p, 'lost', 'c'), { timeout: 10_000 }).toEqual([null, 3]);
  });

  test.each([
    "UPDATE daybit_stock SET won = 1 WHERE pool = 'places'",
    "DELETE FROM daybit_stock WHERE pool = 'places'",
  ])('verify notices a counter that is too low, and a repair raises it, after: %s', async (statement) => {
    const { daybit, p, options } = await stage(storage, places);
    await checkInAll(p, crowd(3));
    await query(options.database, statement);
    expect((await daybit.verify()).problems).toEqual([
      { kind: 'stock', source: 'p', detail: expect.stringMatching(/2026-01-01.*place 3/) },
    ]);
    expect((await daybit.verify({ repair: true })).repaired).toBe(true);
    expect([(await p.checkIn('next')).place, (await daybit.verify()).problems]).toEqual([4, []]);
  });
});

onStorages(['sqlite+redis', 'mysql+redis'], (storage) => {
  scenariosOn(storage)('a queued check-in gets the next place of the day that accepted it', places, async (staged) => {
    const { daybit, p, tap } = staged;
    await p.enqueueCheckIn('a');
    await p.checkIn('b');
    await tap('a', '2026-01-02');
    daybit.startWorker();
    const { entries } = await until(async () => p.ledger('a').then((page) => page.entries.length === 2 && page));
    expect(entries.map(({ day, place }) => `${day} ${place}`).sort()).toEqual(['2026-01-01 2', '2026-01-02 1']);
    expect([await heldBy(p, 'a'), await boardOf(staged)]).toEqual([[1], ['1 a']]);
  });
});
