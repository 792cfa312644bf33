// Each day is packed a day after it has ended, and the packs of single days are merged.
import { expect, test } from 'vitest';
import { scanEntries } from '../../src/sql/ledger.js';
import { openDatabase } from '../../src/sql/open.js';
import { partitionOf } from '../../src/sql/partitions.js';
import { addDays, collect, crowd, daysFrom, rejectsWith, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, open, query } from '../support/storage.js';
import { until } from '../support/until.js';

const rules = { rewards: [{ id: 'day', count: 'streak', steps: [{ points: 1 }] }] };
/** They share their packs in every layout. */
const USERS = crowd(400).filter((user) => partitionOf(user) === partitionOf('u0'));
const JANUARY = { from: '2026-01-01', to: '2026-01-31' };

const countOf = async ({ database }, table) =>
  Number((await query(database, `SELECT COUNT(*) AS n FROM daybit_${table}`))[0].n);
const packingCheck = async (daybit) => (await daybit.doctor()).find(({ check }) => check === 'Ledger packing');

onStorages(ONE_PER_ENGINE, (storage) => {
  /** `live` has some users check in on each day, and archives after it. */
  async function daily(users, more) {
    const staged = await stage(storage, rules, more);
    const live = async (from, to) => {
      for (const day of daysFrom(from, to)) {
        staged.clock(day);
        await Promise.all(users.map((user) => staged.p.checkIn(user, { idempotencyKey: day })));
        await staged.daybit.archive();
      }
    };
    return { ...staged, live };
  }

  test('two days stay rows, a month has few packs on any day and one at its end, and cursors and keys hold', async () => {
    const [mei, ann] = USERS;
    const { daybit, p, clock, live, options } = await daily([mei, ann], { idempotencyHours: 24 * 31 });
    await live('2026-01-15', '2026-01-17');
    const { entries: early } = await p.ledger(mei);
    const { nextCursor: cursor } = await p.statement(mei, { asset: 'points', limit: 1 });
    for (const [index, day] of daysFrom('2026-01-18', '2026-01-31').entries()) {
      await live(day, day);
      expect(await countOf(options, 'ledger')).toBe(4);
      expect(await countOf(options, 'ledger_packs')).toBeLessThanOrEqual(4);
      const { entries } = await p.ledger(mei);
      expect([entries.length, entries.slice(-3)]).toEqual([index + 4, early]);
      const { lines } = await p.statement(mei, { asset: 'points', cursor });
      expect(lines.map(({ entry }) => entry)).toEqual(early.slice(1));
      expect(await p.checkIn(mei, { idempotencyKey: addDays(day, -2) })).toMatchObject({
        replayed: true,
        entry: entries[2],
      });
    }
    const before = await collect(p.entries(JANUARY));
    clock('2026-02-02');
    await daybit.archive();
    expect([await countOf(options, 'ledger'), await countOf(options, 'ledger_packs')]).toEqual([0, 1]);
    expect([await collect(p.entries(JANUARY)), (await daybit.verify()).problems]).toEqual([before, []]);
  });

  test('two merges beside readers, erasures and a trim lose, double and bring back nothing', async () => {
    const { daybit, p, clock, live, options } = await daily(USERS);
    await live('2026-01-25', '2026-01-31');
    const [kept, ...erased] = USERS.slice(0, 7);
    const ids = (items) => items.map(({ entry }) => entry).flatMap(({ id, kind }) => (kind === 'erase' ? [] : id));
    const recent = { from: '2026-01-26', to: '2026-01-31' };
    const [before, ledger] = [ids(await collect(p.entries(recent))), await p.ledger(kept, { limit: 6 })];
    const paused = p.entries(recent)[Symbol.asyncIterator]();
    const first = (await paused.next()).value;

    clock('2026-02-02');
    const other = await open(options);
    const erase = async () => {
      for (const user of erased) await other.users.erase(user);
    };
    const read = async () => {
      for (let turn = 0; turn < 3; turn++) {
        expect(ids(await collect(p.entries(recent)))).toEqual(before);
        expect((await p.ledger(kept, { limit: 6 })).entries).toEqual(ledger.entries);
      }
    };
    await Promise.all([read(), erase(), daybit.archive(), other.archive({ ledgerDays: 7 })]);
    expect(ids([first, ...(await collect(paused))])).toEqual(before);
    expect((await daybit.verify()).problems).toEqual([]);
    // No trim reaches the packed entries of an erased user, so any that a merge had brought back would stay.
    clock('2026-02-20');
    await daybit.archive({ ledgerDays: 3 });
    expect([await countOf(options, 'ledger'), await countOf(options, 'ledger_packs')]).toEqual([0, 0]);
  });

  test('a merge leaves a damaged pack alone, and the packs of an older backup can stand in for a merged one', async () => {
    const [mei] = USERS;
    const { daybit, p, clock, live, options } = await daily([mei]);
    const run = (text) => query(options.database, text);
    await live('2026-01-28', '2026-01-31');
    const ledger = await p.ledger(mei);
    await run('CREATE TABLE backup AS SELECT * FROM daybit_ledger_packs');
    await run('UPDATE daybit_ledger_packs SET entries = slots WHERE first_version = 1');
    clock('2026-02-02');
    await daybit.archive();
    expect((await p.ledger(mei, { limit: 2 })).entries).toEqual(ledger.entries.slice(0, 2));
    await rejectsWith(p.ledger(mei), 'damaged', /last_version 1\)/);
    expect(await countOf(options, 'ledger_packs')).toBe(2);

    await run('DELETE FROM daybit_ledger_packs WHERE first_version = 1');
    await run('INSERT INTO daybit_ledger_packs SELECT * FROM backup');
    await run('DROP TABLE backup');
    expect([await p.ledger(mei), (await daybit.verify()).problems]).toEqual([ledger, []]);
  });

  test('an erasure is finished when rows of a backup stand in for a damaged pack', async () => {
    const [gone, kept] = USERS;
    const { daybit, p, clock, options } = await stage(storage, rules);
    const run = (text) => query(options.database, text);
    for (const user of [gone, kept]) await p.grant(user, { points: 7 }, { note: `secret of ${user}` });
    await run('CREATE TABLE backup AS SELECT * FROM daybit_ledger');
    clock('2026-01-03');
    await daybit.archive();
    await run('UPDATE daybit_ledger_packs SET entries = slots');
    await daybit.users.erase(gone);

    await run('INSERT INTO daybit_ledger SELECT * FROM backup');
    await run('DELETE FROM daybit_ledger_packs');
    await run('DROP TABLE backup');
    expect((await daybit.verify()).problems).toEqual([]);
    const notes = (await run('SELECT note FROM daybit_ledger')).map(({ note }) => String(note));
    expect([notes, await countOf(options, 'leftovers')]).toEqual([[`secret of ${kept}`], 0]);
    expect(await collect(p.entries(JANUARY))).toHaveLength(3);
  });

  test('what a repair gives up of this month is carried forward on its own last day, not in the future', async () => {
    const [mei] = USERS;
    const { daybit, p, live, options } = await daily([mei]);
    await live('2026-01-10', '2026-01-12');
    await query(options.database, 'UPDATE daybit_ledger_packs SET entries = slots');
    await daybit.verify({ repair: true, trustLedger: true });
    expect([(await p.ledger(mei)).entries.at(-1), (await daybit.verify()).problems]).toMatchObject([
      { kind: 'carried_forward', at: '2026-01-10T23:59:59.999Z', changes: [{ asset: 'points', amount: 1 }] },
      [],
    ]);
  });

  test("the entries of days that are not packed yet are read without a search of the month's packs", async () => {
    const { live, options } = await daily(USERS.slice(0, 1));
    await live('2026-01-10', '2026-01-13');
    const [{ source, day }] = await query(
      options.database,
      'SELECT MIN(source) AS source, MIN(filed_day) AS day FROM daybit_ledger',
    );
    const db = await openDatabase(options.database);
    const searches = [];
    const all = (statement) => {
      if (statement.parts.join().includes('last_slot')) searches.push(statement);
      return db.all(statement);
    };
    const pages = scanEntries({ all }, source, { after: { day, slot: 0, version: 0 } });
    expect([(await collect(pages).finally(() => db.close())).flat().length, searches]).toEqual([2, []]);
  });

  test('entries are found in packs that an earlier Daybit made under a clock that was ahead', async () => {
    const { daybit, p, clock, tap, options } = await stage(storage, rules);
    await tap('mei', '2026-01-10', '2026-03-10');
    clock('2026-03-12');
    await daybit.archive();
    await query(options.database, "DELETE FROM daybit_settings WHERE name LIKE 'pack%'");
    await tap('ann', '2026-01-12');
    await daybit.archive();
    const entries = await collect(p.entries({ from: '2026-01-01', to: '2026-12-31' }));
    expect(entries.map(({ user }) => user)).toEqual(['mei', 'ann', 'mei']);
  });

  test('doctor tells of a ledger that nothing packs, and workers pack it, also after a clock that was ahead', async () => {
    const { daybit, p, clock, tap, options } = await stage(storage, rules);
    await tap('mei', daysFrom('2026-01-01', '2026-01-03'));
    expect(await packingCheck(daybit)).toBeUndefined();
    await tap('mei', '2026-01-13', '2026-01-14');
    expect(await packingCheck(daybit)).toMatchObject({
      status: 'warning',
      detail: expect.stringMatching('2026-01-01'),
    });

    clock('2026-06-01');
    await daybit.archive();
    await tap('mei', daysFrom('2026-01-15', '2026-01-18'));
    const ledger = await p.ledger('mei');
    for (const one of [daybit, await open(options)]) one.startWorker();
    await until(async () => (await countOf(options, 'ledger')) === 2);
    expect([await p.ledger('mei'), await packingCheck(daybit)]).toEqual([ledger, undefined]);
  });
});
