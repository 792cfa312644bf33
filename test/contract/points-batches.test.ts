// Tasks, purchases and reversals that share a batch, or meet another transaction's locks.
import { expect, onTestFinished, test } from 'vitest';
import { sql } from '../../src/sql/database.js';
import { lockMember } from '../../src/sql/members.js';
import { openPrepared } from '../../src/sql/open.js';
import { lockStock } from '../../src/sql/stock.js';
import { crowd, rejectsWith, scenariosOn, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, open, query } from '../support/storage.js';

const key = (idempotencyKey) => ({ idempotencyKey });
const mugs = (total) => ({ items: [{ id: 'mug', cost: { points: 10 }, stock: { total } }] });
const outcomesOf = (results) => results.map(({ outcome, reason }) => reason ?? outcome);
const grantAll = (p, users, points) => Promise.all(users.map((user) => p.grant(user, { points })));

/** Has another connection take a lock in the program `p`, and gives the function that frees it. */
async function holding(database, lock) {
  const db = await openPrepared(database, async () => {});
  let [free, ended] = [];
  await new Promise((onLocked, onFailure) => {
    ended = db
      .transaction(async (tx) => {
        const [{ source }] = await tx.all(sql`SELECT MAX(source) AS source FROM daybit_programs`);
        await lock(tx, source);
        await new Promise((resolve) => {
          free = resolve;
          onLocked();
        });
      })
      .catch(onFailure);
  });
  onTestFinished(() => Promise.all([free(), ended]).then(() => db.close()));
  return () => Promise.all([free(), ended]);
}

/** Each call is right only if all those before it have been made. */
const chainOf = (p, user) =>
  Promise.all([
    p.grant(user, { points: 10 }, key('gift')),
    p.buy(user, 'mug', key('first')),
    p.reverse(user, { key: 'first' }),
    p.reverse(user, { key: 'first' }),
    p.buy(user, 'mug', key('second')),
    p.reverse(user, { key: 'gift' }, { amounts: { points: 4 } }),
    p.reverse(user, { key: 'second' }),
    p.spend(user, { points: 6 }),
  ]);

async function expectInOrder(chain) {
  const results = await chain;
  expect(outcomesOf(results)).toEqual(results.map((_, index) => (index === 3 ? 'duplicate' : 'recorded')));
  expect(results.map(({ status }) => status.balances.points ?? 0)).toEqual([10, 0, 10, 10, 0, 0, 6, 0]);
}

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario("a user's calls keep their order around reversals, also a new user's", mugs(9), async ({ p }) => {
    await p.checkIn('known');
    await Promise.all(['known', 'new'].map((user) => expectInOrder(chainOf(p, user))));
  });

  scenario('each user of a batch gets their own replay of the same key', mugs(99), async ({ p }) => {
    const users = crowd(20);
    const gift = (user, index) => p.grant(user, { points: 10 + index }, key(`gift${index % 2}`));
    const first = await Promise.all(users.map(gift));
    const [again, twice, others] = await Promise.all([
      Promise.all(users.map(gift)),
      Promise.all(users.map(gift)),
      Promise.all(users.map((user, index) => p.buy(user, 'mug', key(`gift${(index + 1) % 2}`)))),
    ]);
    for (const replays of [again, twice])
      expect(replays).toMatchObject(first.map(({ entry }) => ({ replayed: true, entry })));
    expect(others).toMatchObject(users.map(() => ({ outcome: 'recorded', replayed: false })));
  });

  test('a damaged receipt fails only its own user', async () => {
    const { p, options } = await stage(storage);
    await p.grant('u', { points: 1 }, key('k'));
    await query(options.database, `UPDATE daybit_receipts SET receipt = ${storage.engine === 'sqlite' ? "X''" : "''"}`);
    const gift = (user) => p.grant(user, { points: 1 }, key('k'));
    await gift('v');
    const [, other] = await Promise.all([rejectsWith(gift('u'), 'damaged'), gift('v')]);
    expect(other.replayed).toBe(true);
  });

  test('another process sells a first item at once, and a returned one again', async () => {
    const { daybit, p, options } = await stage(storage);
    const other = (await open(options)).program('p');
    const users = crowd(6);
    const rush = async () => outcomesOf(await Promise.all(users.map((user) => other.buy(user, 'mug')))).sort();
    const oneWinner = ['recorded', ...users.slice(1).map(() => 'sold_out')];
    await grantAll(other, [...users, 'early'], 100);
    await daybit.programs.put('p', mugs(2));
    await other.buy('early', 'mug', key('mug'));
    expect(await rush()).toEqual(oneWinner);
    expect((await other.buy('early', 'mug')).reason).toBe('sold_out');

    // The mug returns to stock even while the program has no items.
    await daybit.programs.put('p', {});
    expect((await p.reverse('early', { key: 'mug' })).outcome).toBe('recorded');
    await daybit.programs.put('p', mugs(2));
    expect(await rush()).toEqual(oneWinner);
  });

  if (storage.engine === 'sqlite') return;

  test("a user's calls keep their order while they wait for a row or for the stock", async () => {
    const { p, options } = await stage(storage, mugs(9));
    await Promise.all(['u', 'v', 'w'].map((user) => p.checkIn(user)));
    const freeRow = await holding(options.database, (tx, source) => lockMember(tx, source, 'u'));
    const freeStock = await holding(options.database, (tx, source) => lockStock(tx, source, true));
    const chains = ['u', 'v'].map((user) => expectInOrder(chainOf(p, user)));
    await p.grant('w', { points: 1 });
    await freeRow();
    await freeStock();
    await Promise.all(chains);
  });

  test('those who are refused, and refunds, do not wait for the lock on stock', async () => {
    const { p, options } = await stage(storage, mugs(1));
    await grantAll(p, ['winner', 'late'], 10);
    await p.buy('winner', 'mug', key('mug'));
    await holding(options.database, (tx, source) => lockStock(tx, source, true));
    const losers = await Promise.all(['late', ...crowd(200)].map((user) => p.buy(user, 'mug')));
    expect(new Set(outcomesOf(losers))).toEqual(new Set(['sold_out']));
    expect((await p.reverse('winner', { key: 'mug' })).outcome).toBe('recorded');
    expect((await p.buy('poor', 'mug')).reason).toBe('insufficient_balance');
  });

  test('merges that draw, purchases and refunds of two processes all get the stock', async () => {
    const wheel = { prizes: [{ id: 'phone', weight: 1, give: { phones: 1 }, stock: { total: 99 } }] };
    const tasks = [{ id: 'pair', every: 2, give: { wheel: 1 } }];
    const { daybit, p, options } = await stage(storage, { ...mugs(99), pools: { wheel }, tasks });
    const other = await open(options);
    const users = crowd(8);
    await grantAll(p, users, 100);
    await Promise.all(users.flatMap((user) => [user, `guest-${user}`]).map((user) => p.completeTask(user, 'pair')));
    const shopping = async (user, index) => {
      const shop = (index % 2 ? daybit : other).program('p');
      for (let turn = 0; turn < 3; turn++) await shop.reverse(user, { entry: (await shop.buy(user, 'mug')).entry.id });
    };
    const merging = async () => {
      for (const user of users) await other.users.merge(`guest-${user}`, user, { balances: 'add' });
    };
    await Promise.all([merging(), ...users.map(shopping)]);
    expect(await p.items('u0')).toMatchObject([{ left: 99 }]);
    expect(await p.stock()).toContainEqual(expect.objectContaining({ prize: 'phone', won: users.length }));
  });
});
