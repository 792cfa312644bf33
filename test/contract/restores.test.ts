// G9 and G10: restores, copies and repairs.

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backUp } from '../support/backup.js';
import { daysFrom, rejectsWith, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, open, query, temporaryFolder } from '../support/storage.js';

const rules = { rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }] };
const idsOf = async (p, user) => (await p.ledger(user)).entries.map(({ id }) => id);
const DAMAGE_STATE = 'UPDATE daybit_members SET state = SUBSTR(state, 1, 3)';

onStorages(ONE_PER_ENGINE, (storage) => {
  test('after a restore no id is used again, stored entries keep theirs, and Redis is not believed', async () => {
    const { daybit, p, options } = await stage(storage, rules);
    const kept = (await p.grant('u', { points: 1 })).entry.id;
    await daybit.flush();
    const restore = await backUp(options.database, storage);
    const write = async (program) =>
      (await Promise.all(['u', 'v'].map((user) => program.checkIn(user)))).map(({ entry }) => entry.id);
    const lost = await write(p);
    await daybit.close();
    await restore();

    const restored = (await open(options)).program('p');
    expect((await restored.status('u')).balances).toEqual({ points: 1 });
    const again = await write(restored);
    expect(new Set([...lost, ...again]).size).toBe(4);
    expect(await idsOf(restored, 'u')).toEqual([again[0], kept]);
  });

  test("a detached copy has none of its original's tokens, webhooks or keys in Redis", async () => {
    const { daybit, p, options } = await stage(storage, rules);
    await daybit.webhooks.put('shop', { url: 'http://127.0.0.1:1/hook' });
    const { entry } = await p.checkIn('u');
    const { token } = await daybit.tokens.issue({ user: 'u', can: ['read'], programs: ['p'] });
    const database = join(temporaryFolder(), 'staging.db');
    await daybit.transfer.copyTo(database);

    const detaching = await open({ database, now: options.now });
    await detaching.tokens.verify(token);
    const { installation, subscribers } = await detaching.detach();
    expect(subscribers).toEqual(['shop']);
    await rejectsWith(detaching.tokens.verify(token), 'unauthorized');
    await detaching.close();

    const copy = await open({ ...options, database });
    const granted = await copy.program('p').grant('u', { points: 5 });
    await copy.flush();
    expect(await idsOf(copy.program('p'), 'u')).toEqual([granted.entry.id, entry.id]);
    expect([granted, { entry }].map((result) => result.entry.id.startsWith(installation))).toEqual([true, false]);
    expect([await copy.webhooks.list(), await query(database, 'SELECT * FROM daybit_deliveries')]).toEqual([[], []]);
    expect([(await p.status('u')).balances, (await copy.program('p').status('u')).balances]).toEqual([
      { points: 10 },
      { points: 15 },
    ]);
    expect([(await daybit.health()).problems, (await copy.health()).problems]).toEqual([[], []]);
  });

  /** 5,200 points, of which the entries that are left explain 40. */
  async function trimmed() {
    const staged = await stage(storage, rules);
    await staged.p.openBalances('u', { points: 5000 });
    await staged.tap('u', daysFrom('2026-01-01', '2026-01-20'));
    const run = (text) => query(staged.options.database, text);
    await run('CREATE TABLE unpacked AS SELECT * FROM daybit_ledger WHERE version IN (18, 19)');
    await staged.daybit.archive({ ledgerDays: 3 });
    // The two entries that were packed become rows again, which the tests can delete one by one.
    await run('DELETE FROM daybit_ledger_packs');
    await run('INSERT INTO daybit_ledger SELECT * FROM unpacked');
    await run('DROP TABLE unpacked');
    expect((await staged.p.ledger('u')).entries).toHaveLength(5);
    return staged;
  }

  test('what dropped entries added up to, and what was opened, outlives a damaged state', async () => {
    const { daybit, p, options } = await trimmed();
    await query(options.database, DAMAGE_STATE);
    expect((await daybit.verify({ repair: true })).repaired).toBe(true);
    expect(await p.openBalances('u', { points: 5000 })).toMatchObject({
      outcome: 'duplicate',
      status: { streak: 20, balances: { points: 5200 } },
    });
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test.each([
    [['DELETE FROM daybit_ledger WHERE version = 19'], 5190],
    [['DELETE FROM daybit_ledger WHERE version = 21'], 5190],
    [['DELETE FROM daybit_ledger WHERE version = 18'], 5190],
    [['DELETE FROM daybit_carried', DAMAGE_STATE], 40],
    [['DELETE FROM daybit_ledger WHERE version = 21', DAMAGE_STATE], 5190],
    [['DELETE FROM daybit_ledger', DAMAGE_STATE], 5160],
    [["UPDATE daybit_ledger SET changes = '[[' WHERE version = 20"], 5190],
  ])('a repair changes no balance unless told to, after: %s', async (statements, byLedger) => {
    const { daybit, p, options } = await trimmed();
    for (const statement of statements) await query(options.database, statement);
    const states = () => query(options.database, 'SELECT state FROM daybit_members');
    const before = await states();
    const { repaired, problems } = await daybit.verify({ repair: true });
    expect([repaired, problems[0]]).toMatchObject([
      false,
      { needsDecision: true, detail: expect.stringContaining('changes no balance') },
    ]);
    expect(await states()).toEqual(before);

    expect((await daybit.verify({ repair: true, trustLedger: true })).repaired).toBe(true);
    expect([(await p.status('u')).balances, (await daybit.verify()).problems]).toEqual([{ points: byLedger }, []]);
  });

  test('a state that has lost all its bytes is not taken for a new user', async () => {
    const { daybit, p, clock, options } = await stage(storage, rules);
    await p.openBalances('u', { points: 5200 });
    clock('2026-02-01');
    await daybit.archive({ ledgerDays: 3 });
    await query(options.database, 'UPDATE daybit_members SET state = SUBSTR(state, 1, 0)');
    await rejectsWith(p.openBalances('u', { points: 5200 }), 'damaged');
    expect((await daybit.verify({ repair: true })).repaired).toBe(true);
    expect(await p.openBalances('u', { points: 5200 })).toMatchObject({
      outcome: 'duplicate',
      status: { balances: { points: 5200 } },
    });
  });

  test('an unreadable entry stops neither the trimming of others nor an erasure, and health names it', async () => {
    const { daybit, p, clock, options } = await stage(storage, rules);
    for (const user of ['u', 'v']) await p.checkIn(user);
    await query(options.database, "UPDATE daybit_ledger SET changes = '[[' WHERE slot = 0");
    await rejectsWith(p.ledger('u'), 'damaged');
    await expect.poll(async () => (await daybit.health()).problems).toMatchObject([{ code: 'damaged' }]);
    clock('2026-02-01');
    expect((await daybit.archive({ ledgerDays: 3 })).droppedEntries).toBe(1);
    await daybit.users.erase('u');
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test('in the library, a key in quotes is another key', async () => {
    const { p } = await stage(storage, rules);
    for (const idempotencyKey of ['"a"', 'a']) await p.grant('u', { points: 1 }, { idempotencyKey });
    expect((await p.status('u')).balances).toEqual({ points: 2 });
  });

  test('a key lasts as long as the option says, and its entry with it', async () => {
    const { daybit, p, clock } = await stage(storage, rules, { idempotencyHours: 24 * 7 });
    const tap = (user, key) => p.checkIn(user, { idempotencyKey: key });
    const first = [await tap('few', 'k'), await tap('many', 'k')];
    clock('2026-01-07');
    for (const key of 'abcd') await tap('many', key);
    expect((await daybit.archive({ ledgerDays: 3 })).droppedEntries).toBe(0);
    expect([await tap('few', 'k'), await tap('many', 'k')]).toMatchObject(
      first.map(({ entry }) => ({ replayed: true, entry })),
    );
    clock('2026-01-09');
    expect((await daybit.archive({ ledgerDays: 3 })).droppedEntries).toBe(2);
    expect((await tap('few', 'k')).replayed).toBe(false);
  });
});
