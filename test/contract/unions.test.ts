import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { bitmapOf } from '../../src/store/bitmap.js';
import { makeUnions } from '../../src/store/make-unions.js';
import { Store } from '../../src/store/store.js';
import { addDays, collect, daysFrom, rejectsWith, stage } from '../support/scenario.js';
import { sqlCommand } from '../support/servers.js';
import { ONE_PER_ENGINE, onStorages, open, query, temporaryFolder, uniqueName } from '../support/storage.js';
import { until } from '../support/until.js';

const TODAY = '2026-03-05';
const DAYS = daysFrom('2026-01-25', TODAY);
const MONTH = { active: 'p', from: addDays(TODAY, -29), to: TODAY };
/** Every union of `DAYS` that has four days with users and has ended. */
const ALL_UNIONS = 18;

/** Each day has one user, who is named after it, so that a day too many or too few shows. */
async function withDays(storage) {
  const staged = await stage(storage);
  const { daybit, p, clock, options } = staged;
  clock(TODAY);
  // Otherwise a worker would archive January, which deletes its unions for a moment.
  await daybit.archive();
  await p.importDays(DAYS.map((day) => ({ user: day, day })));
  await daybit.flush();
  const unions = () => query(options.database, 'SELECT bits FROM daybit_unions');
  const slotOf = async (user) =>
    (await query(options.database, `SELECT slot FROM daybit_users WHERE user_id = '${user}'`))[0].slot;
  const unionsWith = async (slot) => (await unions()).filter((row) => bitmapOf(row).has(slot)).length;
  /** A process without a cache, whose `read` gives a segment's users and how many rows they took. */
  const reader = async (more = {}) => {
    const other = await open({ ...options, reportCacheBytes: 0, ...more });
    return async (segment) => {
      const before = other.stats().bitmapMisses;
      const users = (await collect(other.analytics.users(segment))).sort();
      return { users, rows: other.stats().bitmapMisses - before };
    };
  };
  return { ...staged, unions, slotOf, unionsWith, reader };
}

const usersOf = ({ from, to }) => daysFrom(from, to);

onStorages(ONE_PER_ENGINE, (storage) => {
  test('a worker makes the unions of imported days, and any 30 days then take at most four rows', async () => {
    const { daybit, unions, reader } = await withDays(storage);
    const read = await reader();
    expect(await read(MONTH)).toEqual({ users: usersOf(MONTH), rows: 30 });

    const worker = daybit.startWorker();
    await until(async () => (await unions()).length === ALL_UNIONS);
    await worker.stop();
    for (const to of DAYS.slice(29)) {
      const window = { active: 'p', from: addDays(to, -29), to };
      const { users, rows } = await read(window);
      expect(users).toEqual(usersOf(window));
      expect(rows).toBeLessThanOrEqual(4);
    }
  });

  test('every change to a day shows, in cached unions too, and an erased user is in none', async () => {
    const { daybit, p, unions, slotOf, unionsWith, reader } = await withDays(storage);
    const read = await reader();
    const expected = new Set(usersOf(MONTH));
    const afterChange = async () => {
      await daybit.flush();
      expect((await collect(daybit.analytics.users(MONTH))).sort()).toEqual([...expected].sort());
      const { users, rows } = await read(MONTH);
      expect(users).toEqual([...expected].sort());
      return rows;
    };
    await daybit.archive();
    await afterChange();

    await p.importDays([{ user: 'late', day: '2026-02-10' }]);
    expected.add('late');
    expect(await afterChange()).toBeLessThanOrEqual(4);

    // This merges the day's `recent` into its `bits`, with the user whom the unions lack.
    await p.revoke('2026-02-10', '2026-02-10');
    expected.delete('2026-02-10');
    await afterChange();

    await daybit.archive();
    const slot = await slotOf('2026-02-20');
    expect(await unionsWith(slot)).toBeGreaterThan(0);
    await daybit.users.erase('2026-02-20');
    expected.delete('2026-02-20');
    await afterChange();
    expect(await unionsWith(slot)).toBe(0);

    await daybit.archive();
    await daybit.users.merge('2026-02-15', '2026-01-26', { balances: 'drop' });
    expected.delete('2026-02-15');
    expected.add('2026-01-26');
    await afterChange();

    await daybit.programs.delete('p', { confirm: 'p' });
    await daybit.flush();
    expect(await unions()).toEqual([]);
  });

  test('a damaged union is passed over and made again, and a repair reaches the unions of a wrong day', async () => {
    const { daybit, options, slotOf, unionsWith, reader } = await withDays(storage);
    const read = await reader();
    await daybit.archive();
    // Another day's bytes are a sound bitmap, so only the checksum tells.
    await query(
      options.database,
      "UPDATE daybit_unions SET bits = (SELECT recent FROM daybit_bitmaps WHERE kind = 'active' ORDER BY day DESC LIMIT 1)",
    );
    expect((await read(MONTH)).users).toEqual(usersOf(MONTH));
    await daybit.archive();
    expect(await read(MONTH)).toEqual({ users: usersOf(MONTH), rows: expect.toSatisfy((rows) => rows <= 4) });

    const day = Date.parse('2026-02-20') / 86_400_000;
    await query(options.database, `UPDATE daybit_bitmaps SET recent = SUBSTR(recent, 1, 3) WHERE day = ${day}`);
    const slot = await slotOf('2026-02-20');
    await daybit.users.erase('2026-02-20');
    await daybit.archive();
    expect(await unionsWith(slot)).toBe(0);
    await rejectsWith(read(MONTH), 'damaged');

    await query(options.database, `DELETE FROM daybit_bitmaps WHERE day IN (${day}, ${day + 1})`);
    await daybit.archive();
    await daybit.verify({ repair: true });
    expect((await read(MONTH)).users).toEqual(usersOf(MONTH).filter((user) => user !== '2026-02-20'));
  });

  test('verify finds a union that is cut short or has the wrong users, and a repair clears it from caches', async () => {
    const { daybit, p, options, unions } = await withDays(storage);
    await daybit.archive();
    // Neither a user whom the unions lack nor one who waits in the outbox is a fault.
    await p.importDays([{ user: '2026-02-11', day: '2026-02-10' }]);
    await p.checkIn('2026-02-12');
    expect((await daybit.verify()).problems).toEqual([]);

    const [cut, wrong] = ['2026-01-23', '2026-02-12'].map((day) => Date.parse(day) / 86_400_000);
    const [{ recent }] = await query(
      options.database,
      `SELECT recent FROM daybit_bitmaps WHERE kind = 'active' AND day = ${wrong}`,
    );
    await query(options.database, `UPDATE daybit_unions SET bits = SUBSTR(bits, 1, 9) WHERE first_day = ${cut}`);
    await query(
      options.database,
      `UPDATE daybit_unions SET checksum = ${crc32(recent)},
        bits = (SELECT recent FROM daybit_bitmaps WHERE kind = 'active' AND day = ${wrong}) WHERE first_day = ${wrong}`,
    );
    const span = { active: 'p', from: '2026-02-12', to: '2026-02-27' };
    expect(await daybit.analytics.count(span)).toBe(1);

    expect(await daybit.verify({ repair: true })).toMatchObject({
      repaired: true,
      problems: [
        { kind: 'bitmap', source: 'p', detail: 'The union of 2026-01-23 to 2026-02-07, shard 0, cannot be read.' },
        {
          kind: 'bitmap',
          source: 'p',
          detail: 'The union of 2026-02-12 to 2026-02-27, shard 0, is wrong for 15 users.',
        },
      ],
    });
    await daybit.archive();
    expect(await unions()).toHaveLength(ALL_UNIONS);
    expect(await daybit.analytics.count(span)).toBe(16);
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test('a copy of the database has the unions, and its later changes show', async () => {
    const { daybit, options } = await withDays(storage);
    await daybit.archive();
    const database = join(temporaryFolder(), 'copy.db');
    expect(await daybit.transfer.copyTo(database)).toMatchObject({
      rows: { daybit_unions: ALL_UNIONS },
      verified: { ok: true },
    });
    const copy = await open({ database, now: options.now });
    await copy.program('p').importDays([{ user: 'late', day: '2026-02-10' }]);
    await copy.flush();
    expect(await copy.analytics.count(MONTH)).toBe(31);
  });

  test('counts stay right while two processes make unions beside the folds of a third', async () => {
    const { daybit, p, options } = await withDays(storage);
    const others = [await open(options), await open(options)];
    let isChanging = true;
    const making = others.map(async (other) => {
      while (isChanging) await other.archive().then(() => setImmediate());
    });
    try {
      for (const [index, day] of daysFrom('2026-02-10', '2026-02-21').entries()) {
        await p.importDays([{ user: `late ${day}`, day: addDays(day, 3) }]);
        await daybit.flush();
        expect(await daybit.analytics.count(MONTH)).toBe(31);
        await (index % 2 ? p.revoke(day, day) : daybit.users.erase(day));
        await daybit.flush();
        expect(await daybit.analytics.count(MONTH)).toBe(30);
      }
    } finally {
      isChanging = false;
      await Promise.all(making);
    }
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test.for([
    ['an erasure', (daybit) => daybit.users.erase('2026-02-20')],
    ['the deletion of the program', (daybit) => daybit.programs.delete('p', { confirm: 'p' })],
  ])('a union is not stored if %s comes after its days were read', async ([, change]) => {
    const { daybit, options, slotOf, unionsWith } = await withDays(storage);
    const slot = await slotOf('2026-02-20');
    const { database, now } = options;
    const store = await Store.open({ database, redisPrefix: 'none', nowMs: () => +now(), onError() {} });
    try {
      let changes = 0;
      // A step reads its days first, and has a transaction only to store what it made.
      const slowDb = {
        all: (statement) => store.db.all(statement),
        async transaction(work) {
          if (changes++ === 0) await change(daybit).then(daybit.flush);
          return store.db.transaction(work);
        },
      };
      await makeUnions({ ...store, db: slowDb }, () => {});
      expect(changes).toBeGreaterThan(0);
    } finally {
      await store.close();
    }
    expect(await unionsWith(slot)).toBe(0);
  });
});

onStorages(['mysql'], (storage) => {
  test('a database user that may only read gets its answer from unions, and from days where those are damaged', async () => {
    const { daybit, options, reader } = await withDays(storage);
    await daybit.archive();
    const url = Object.assign(new URL(options.database), { username: uniqueName() });
    const login = `'${url.username}'@'127.0.0.1'`;
    await sqlCommand(options.database, `CREATE USER ${login}; GRANT SELECT ON ${url.pathname.slice(1)}.* TO ${login}`);
    onTestFinished(() => sqlCommand(options.database, `DROP USER ${login}`));
    const read = await reader({ database: url.href });
    expect(await read(MONTH)).toEqual({ users: usersOf(MONTH), rows: expect.toSatisfy((rows) => rows <= 4) });
    await query(options.database, 'UPDATE daybit_unions SET bits = SUBSTR(bits, 1, 9)');
    expect((await read(MONTH)).users).toEqual(usersOf(MONTH));
  });
});
