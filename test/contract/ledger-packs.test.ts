// The ledger is packed, and reads as before.
import { inflateRawSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { unpack } from '../../src/sql/ledger-packs.js';
import { openDatabase } from '../../src/sql/open.js';
import { partitionOf } from '../../src/sql/partitions.js';
import { tables } from '../../src/sql/tables.js';
import { scanTable } from '../../src/sql/whole-tables.js';
import { collect, crowd, daysFrom, rejectsWith, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, open, query } from '../support/storage.js';
import { until } from '../support/until.js';

const rules = { rewards: [{ id: 'day', count: 'streak', steps: [{ points: 1 }, { points: 2 }, { points: 5 }] }] };
const ALWAYS = { from: '2025-01-01', to: '2027-01-01' };

const countOf = async ({ database }, table) =>
  Number((await query(database, `SELECT COUNT(*) AS n FROM daybit_${table}`))[0].n);

/** All the text in the packs, as anyone with the database could get at it. */
async function packedText({ database }) {
  const packs = await query(database, 'SELECT entries FROM daybit_ledger_packs');
  return packs.map(({ entries }) => (entries.length > 0 ? inflateRawSync(entries.subarray(4)) : '')).join();
}

/** Changes the checksum alone, so that the notes could still be got at. */
async function damagePacks({ database }, engine, where) {
  const select = `SELECT source, month, last_slot, entries FROM daybit_ledger_packs WHERE ${where}`;
  for (const { source, month, last_slot, entries } of await query(database, select)) {
    entries[0] ^= 1;
    const bytes = engine === 'postgres' ? `'\\x${entries.toString('hex')}'` : `X'${entries.toString('hex')}'`;
    const key = `source = ${source} AND month = ${month} AND last_slot = ${last_slot}`;
    await query(database, `UPDATE daybit_ledger_packs SET entries = ${bytes} WHERE ${key}`);
  }
}
const inMonth = (month) => `month = ${(2026 - 1970) * 12 + month - 1}`;

async function pagesOf(read, cursor) {
  const page = await read(cursor);
  return page.nextCursor ? [page, ...(await pagesOf(read, page.nextCursor))] : [page];
}

onStorages(ONE_PER_ENGINE, (storage) => {
  test('every read gives the same entries and cursors, also with entries filed under a packed day', async () => {
    const { daybit, p, clock, tap, options } = await stage(storage, rules, { idempotencyHours: 24 * 31 });
    await tap('rare', '2025-02-03');
    for (const day of daysFrom('2026-01-29', '2026-02-03')) for (const user of ['mei', 'guest']) await tap(user, day);
    await daybit.programs.put('p', { ...rules, maxFreezes: 2 });
    clock('2026-02-27');
    const gift = { note: '礼物 "x"', privateNote: 'ticket 7', actor: 'ann', idempotencyKey: 'gift' };
    const { entry } = await p.grant('mei', { gems: 3 }, gift);
    await p.grant('rare', { gems: 1 });
    await tap('mei', '2026-03-09');
    const read = async () => ({
      ledgers: await Promise.all(
        ['mei', 'rare'].map((user) => pagesOf((cursor) => p.ledger(user, { limit: 2, cursor }))),
      ),
      entries: await pagesOf((cursor) => p.entriesPage({ ...ALWAYS, limit: 3, cursor })),
      oneDay: await collect(p.entries({ from: '2026-02-02', to: '2026-02-02' })),
      file: (await collect(daybit.transfer.export('ledger', { program: 'p', format: 'jsonl' }))).join(''),
      user: await daybit.users.export('mei'),
    });

    const before = await read();
    expect([(await daybit.archive()).packedEntries, await countOf(options, 'ledger')]).toEqual([15, 1]);
    expect(await read()).toEqual(before);
    expect(await p.grant('mei', { gems: 3 }, gift)).toMatchObject({ replayed: true, entry });
    await rejectsWith(daybit.programs.put('p', { ...rules, wallet: 'daily' }), 'invalid_input', /has a ledger entry/);

    clock('2026-02-02');
    for (const user of ['guest', 'rare', 'new']) await p.grant(user, { gems: 1 });
    clock('2026-03-09');
    const withLate = await read();
    expect(withLate.oneDay.map(({ user }) => user)).toEqual(['rare', 'mei', 'guest', 'guest', 'new']);
    expect([(await daybit.archive()).packedEntries, (await daybit.archive()).packedEntries]).toEqual([3, 0]);
    expect(await read()).toEqual(withLate);

    await daybit.users.merge('guest', 'new', { balances: 'add' });
    for (const user of ['mei', 'new'])
      expect((await p.revoke(user, '2026-02-03')).entry.changes).toMatchObject([{ asset: 'points', amount: -5 }]);
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test('erasing, trimming and deleting a program take entries out of packs', async () => {
    const { daybit, p, clock, tap, options } = await stage(storage, rules);
    await daybit.programs.put('guest', { ...rules, wallet: 'p' });
    for (const day of ['2026-01-10', '2026-01-20', '2026-02-10']) {
      for (const user of ['u', 'v']) {
        await tap(user, day);
        await daybit.program('guest').grant(user, { points: 10 }, { note: `secret of ${user}` });
      }
    }
    clock('2026-03-09');
    await daybit.archive();
    expect(await packedText(options)).toContain('secret of u');
    const ofV = await daybit.users.export('v');
    await daybit.users.erase('u');
    expect(await packedText(options)).not.toContain('secret of u');
    expect(await daybit.users.export('v')).toEqual(ofV);

    expect((await daybit.archive({ ledgerDays: 50 })).droppedEntries).toBe(4);
    expect((await p.ledger('v')).entries.map(({ kind }) => kind)).toEqual(['check_in', 'check_in', 'carried_forward']);
    await daybit.programs.delete('guest', { confirm: 'guest' });
    expect((await daybit.verify()).problems).toEqual([]);
    expect([await packedText(options), (await p.status('v')).balances]).toEqual([
      expect.not.stringContaining('secret'),
      { points: 33 },
    ]);
    await daybit.archive({ ledgerDays: 3 });
    expect([await countOf(options, 'ledger_packs'), (await daybit.verify()).problems]).toEqual([0, []]);
  });

  test('an archive that is cut short, and two at once beside readers, writes and erasures, lose and double nothing', async () => {
    const { daybit, p, clock, options } = await stage(storage, rules);
    const users = Array.from({ length: 2100 }, (_, index) => `u${index}`);
    clock('2026-01-10');
    await Promise.all(users.map((user) => p.checkIn(user)));
    clock('2026-01-11');
    await Promise.all(users.map((_, index) => p.grant(index % 100 === 0 ? users[index + 1] : 'u0', { points: 1 })));
    clock('2026-02-09');
    const erased = ['u5', 'u6', 'u1501'];
    const ids = (items) => items.flatMap(({ user, entry }) => (user === null || erased.includes(user) ? [] : entry.id));
    const january = { from: '2026-01-01', to: '2026-01-31' };
    const [before, busy] = [ids(await collect(p.entries(january))), await daybit.users.export('u0')];

    const paused = p.entries(january)[Symbol.asyncIterator]();
    const first = (await paused.next()).value;
    const cutShort = (done) => {
      if (done > 1000) throw new Error('cut short');
    };
    await expect(daybit.archive({ onProgress: cutShort })).rejects.toThrow('cut short');
    expect(await countOf(options, 'ledger_packs')).toBeGreaterThan(0);
    expect((await daybit.health()).archive.through).toBe(null);
    expect(await daybit.users.export('u0')).toEqual(busy);

    const other = await open(options);
    const [during] = await Promise.all([
      collect(p.entries(january)),
      daybit.archive(),
      other.archive(),
      ...erased.map((user) => other.users.erase(user)),
      ...users.slice(10, 60).map((user) => p.checkIn(user)),
    ]);
    expect(await countOf(options, 'ledger')).toBe(50);
    expect(ids(during)).toEqual(before);
    expect(ids([first, ...(await collect(paused))])).toEqual(before);
    expect(ids(await collect(p.entries(january)))).toEqual(before);
    expect(await daybit.users.export('u0')).toEqual(busy);
    expect((await daybit.verify()).problems).toEqual([]);
    expect((await daybit.archive({ ledgerDays: 3 })).droppedEntries).toBe(users.length * 2);
    expect([await countOf(options, 'ledger_packs'), (await daybit.verify()).problems]).toEqual([0, []]);
  });

  test('a damaged pack stops only what needs it, and no repair changes a balance for it', async () => {
    const { daybit, p, clock, tap, options } = await stage(storage, rules);
    for (const user of ['u', 'between', 'v']) await tap(user, '2025-06-10');
    for (const user of ['u', 'v']) await tap(user, '2026-01-10');
    await p.grant('v', { points: 7 }, { note: 'secret' });
    for (const user of ['u', 'between']) await tap(user, '2026-02-10', '2026-02-11');
    clock('2026-03-09');
    await daybit.archive();
    await damagePacks(options, storage.engine, inMonth(1));

    // With partitions, the two users are in different partitions, and so in different packs.
    const packOf = (user) => {
      const bounds =
        storage.isPartitioned && user === 'u' ? 'last_slot 0, last_version 2' : 'last_slot 2, last_version 3';
      return new RegExp(`entries from 2026-01 \\(daybit_ledger_packs: source 2, month 672, ${bounds}\\)`);
    };
    await rejectsWith(p.ledger('u'), 'damaged', packOf('u'));
    await rejectsWith(p.revoke('u', '2026-02-11'), 'damaged', packOf('u'));
    await rejectsWith(collect(p.entries(ALWAYS)), 'damaged', packOf('u'));
    expect((await p.ledger('u', { limit: 1 })).entries).toHaveLength(1);
    expect((await p.ledger('between')).entries).toHaveLength(3);
    expect(await collect(p.entries({ from: '2026-01-11', to: '2026-03-01' }))).toHaveLength(4);
    expect(await daybit.verify({ repair: true })).toMatchObject({
      repaired: false,
      problems: ['u', 'v'].map((user) => ({
        user,
        needsDecision: true,
        detail: expect.stringMatching(packOf(user)),
      })),
    });

    await daybit.users.erase('v');
    await rejectsWith(p.ledger('u'), 'damaged');
    expect((await daybit.verify({ repair: true, trustLedger: true })).repaired).toBe(true);
    expect(await packedText(options)).not.toContain('secret');
    expect([(await p.status('u')).balances, (await daybit.verify()).problems]).toEqual([{ points: 5 }, []]);
    expect((await p.ledger('u')).entries.map(({ day }) => day)).toEqual([
      '2026-02-11',
      '2026-02-10',
      '2025-06-10',
      undefined,
    ]);

    await damagePacks(options, storage.engine, inMonth(2));
    expect((await daybit.archive({ ledgerDays: 3 })).droppedEntries).toBe(3);
    for (const user of ['u', 'between']) await daybit.users.erase(user);
    expect([await countOf(options, 'ledger_packs'), (await daybit.verify()).problems]).toEqual([0, []]);
  });

  test('an erasure leaves a damaged pack to its other users, and is finished once the pack is restored', async () => {
    const { daybit, p, clock, options } = await stage(storage, rules);
    // With partitions, these are in one partition.
    const [gone, kept] = crowd(40).filter((user) => partitionOf(user) === partitionOf('u0'));
    for (const user of [gone, kept]) await p.grant(user, { points: 7 }, { note: `secret of ${user}.` });
    clock('2026-02-09');
    await daybit.archive();
    const ledger = await p.ledger(kept);
    await damagePacks(options, storage.engine, inMonth(1));
    await daybit.users.erase(gone);
    await daybit.archive();
    await rejectsWith(p.ledger(kept), 'damaged');

    // The same damage again undoes it.
    await damagePacks(options, storage.engine, inMonth(1));
    await p.checkIn(gone);
    expect(await p.ledger(kept)).toEqual(ledger);
    const shown = [await collect(p.entries(ALWAYS)), await collect(daybit.transfer.export('ledger', { program: 'p' }))];
    expect(JSON.stringify([shown, await p.ledger(gone)])).not.toContain(`secret of ${gone}.`);
    daybit.startWorker();
    await until(async () => (await countOf(options, 'leftovers')) === 0);
    expect((await packedText(options)).match(/secret of \w+/g)).toEqual([`secret of ${kept}`]);
    const erased = (await collect(p.entries(ALWAYS))).filter(({ user }) => user === null);
    expect(erased.map(({ entry: { kind, changes, note } }) => [kind, changes[0].amount, note])).toEqual([
      ['grant', 7, undefined],
      ['erase', -7, undefined],
    ]);
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test('a repair clears a pack that has lost its list of users too', async () => {
    const { daybit, p, clock, tap, options } = await stage(storage, rules);
    await tap('u', '2026-01-10');
    await daybit.tags.add('known', ['stranger']);
    await tap('v', '2026-01-10');
    clock('2026-02-09');
    await daybit.archive();
    await query(options.database, 'UPDATE daybit_ledger_packs SET slots = SUBSTR(slots, 2)');
    expect(await collect(p.entries(ALWAYS))).toHaveLength(2);

    await damagePacks(options, storage.engine, inMonth(1));
    expect((await daybit.verify({ repair: true, trustLedger: true })).repaired).toBe(true);
    expect([await collect(p.entries(ALWAYS)), await countOf(options, 'ledger_packs')]).toEqual([[], 0]);
    expect((await p.status('v')).balances).toEqual({ points: 1 });
  });

  test('a stored pack gives back the rows that went into it', async () => {
    const { daybit, p, clock, tap, options } = await stage(storage, rules);
    await tap('u', '2026-01-10', '2026-01-11');
    await p.grant('v', { gems: 3 }, { note: '礼物', actor: 'ann' });
    const rowsOf = async (table) => {
      const db = await openDatabase(options.database);
      return (await collect(scanTable(db, db.engine, table)).finally(() => db.close())).flat();
    };
    const before = await rowsOf(tables.ledger);
    clock('2026-02-09');
    await daybit.archive();
    const unpacked = (await rowsOf(tables.ledgerPacks))
      .map(unpack)
      .flatMap(({ pack, rows }) =>
        rows.map((row) =>
          Object.keys(tables.ledger.columns).map((column) => ({ ...row, source: pack.source })[column]),
        ),
      );
    expect(unpacked).toEqual(before);

    await damagePacks(options, storage.engine, inMonth(1));
    const [damaged] = await rowsOf(tables.ledgerPacks);
    expect(() => unpack(damaged)).toThrow(/from 2026-01 .* is damaged/);
  });

  test.each(['repaired', 'deleted'])(
    'a wallet keeps its balance when a program with a damaged pack is %s',
    async (end) => {
      const { daybit, p, clock, options } = await stage(storage, rules);
      await daybit.programs.put('owner', {});
      await daybit.programs.put('p', { ...rules, wallet: 'owner' });
      await p.grant('u', { points: 9 });
      clock('2026-02-09');
      await daybit.archive();
      await damagePacks(options, storage.engine, inMonth(1));
      expect((await daybit.verify({ repair: true })).repaired).toBe(false);
      if (end === 'deleted') await daybit.programs.delete('p', { confirm: 'p' });
      else await daybit.verify({ repair: true, trustLedger: true });
      expect((await daybit.verify()).problems).toEqual([]);
      expect((await daybit.program('owner').status('u')).balances).toEqual({ points: 9 });
    },
  );

  test('a damaged row stays a row, and a row that is restored beside its pack counts once', async () => {
    const { daybit, p, clock, tap, options } = await stage(storage, rules);
    for (const user of ['u', 'v']) await tap(user, '2026-01-10', '2026-01-11');
    const { database } = options;
    const ofV = await p.ledger('v');
    await query(database, "UPDATE daybit_ledger SET changes = '[[' WHERE slot = 0 AND version = 1");
    await query(database, 'CREATE TABLE backup AS SELECT * FROM daybit_ledger WHERE slot = 1');
    clock('2026-02-09');
    expect((await daybit.archive()).packedEntries).toBe(3);
    await rejectsWith(p.ledger('u'), 'damaged');

    await query(database, `UPDATE daybit_ledger SET changes = '[["points",1,"day"]]'`);
    await query(database, 'INSERT INTO daybit_ledger SELECT * FROM backup');
    await query(database, 'DROP TABLE backup');
    expect(await p.ledger('v')).toEqual(ofV);
    expect((await daybit.archive()).packedEntries).toBe(3);
    expect([await p.ledger('v'), (await daybit.verify()).problems]).toEqual([ofV, []]);
  });
});
