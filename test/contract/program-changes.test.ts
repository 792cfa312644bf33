import { expect, test } from 'vitest';
import { startProxy } from '../faults/proxy.js';
import { rejectsWith, rowsFor, stage } from '../support/scenario.js';
import { onStorages, open, query } from '../support/storage.js';
import { until } from '../support/until.js';

const TEN = { rewards: [{ id: 'ten', count: 'total', every: 1, give: { points: 10 } }] };

/** A second Daybit behind a proxy. `holdAt` keeps back the reply to its first statement of some kind. */
async function openSlow(options) {
  const proxy = await startProxy(options.database);
  const daybit = await open({ ...options, database: proxy.url });
  const holdAt = async (pattern, start) => {
    let release;
    proxy.onRequest = (text) =>
      !release && pattern.test(text)
        ? new Promise((resolve) => {
            release = resolve;
          })
        : undefined;
    const done = start();
    await until(() => release);
    return { done, release };
  };
  return { daybit, proxy, holdAt };
}

/** Each kind of user, with a statement that their check-in sends along with its last reading of the rules. */
const USERS = {
  'a new user': [() => {}, /'slots' FOR UPDATE/],
  'a user of another program': [({ daybit }) => daybit.track('login', 'u'), /FROM daybit_users[^;]*FOR UPDATE/],
  'an imported user': [({ p }) => p.importDays(rowsFor({ u: ['2025-12-01'] })), /FROM daybit_members[^;]*FOR UPDATE/],
};

onStorages(['mysql', 'postgres'], (storage) => {
  for (const [who, [prepare, statement]] of Object.entries(USERS))
    test(`the first check-in, by ${who}, pays into a wallet that is saved while it runs`, async () => {
      const staged = await stage(storage, TEN);
      const { daybit, options } = staged;
      await prepare(staged);
      const slow = await openSlow(options);
      const { done, release } = await slow.holdAt(statement, () => slow.daybit.program('p').checkIn('u'));
      await daybit.programs.put('p', { ...TEN, wallet: 'daily' });
      release();
      expect(await done).toMatchObject({ outcome: 'recorded', status: { balances: { points: 10 } } });
      expect((await daybit.program('daily').status('u')).balances).toEqual({ points: 10 });
      expect((await daybit.verify()).problems).toEqual([]);
    });

  test('a wallet that is saved while the first check-in commits waits for it, and is refused', async () => {
    const { daybit, p, options } = await stage(storage, TEN);
    const slow = await openSlow(options);
    const { done, release } = await slow.holdAt(/daybit_names[^;]*FOR UPDATE/, () =>
      slow.daybit.program('p').checkIn('u'),
    );
    const waits =
      storage.engine === 'mysql'
        ? "SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE 'SELECT id FROM daybit_names%'"
        : "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    const saving = rejectsWith(daybit.programs.put('p', { ...TEN, wallet: 'daily' }), 'invalid_input', /ledger entry/);
    await until(async () => (await query(options.database, waits)).length > 0);
    release();
    await Promise.all([done, saving]);
    expect((await p.status('u')).balances).toEqual({ points: 10 });
  });

  test('a returning user asks nothing about the wallet, and new users ask once', async () => {
    const { tap, clock, options } = await stage(storage, TEN);
    await tap('u', '2026-01-01');
    clock('2026-01-02');
    const { daybit, proxy } = await openSlow(options);
    const asked = [];
    proxy.onRequest = (text) => void (/daybit_names/.test(text) && asked.push(text));
    await daybit.program('p').checkIn('u');
    expect(asked).toEqual([]);
    for (const user of ['a', 'b', 'c']) await daybit.program('p').checkIn(user);
    expect(asked).toHaveLength(1);
  });
});

onStorages(['sqlite', 'mysql', 'postgres', 'partitioned+redis', 'citus+redis'], (storage) => {
  test('however a first check-in and a new wallet race, the points are where the rules say', async () => {
    const { daybit, options } = await stage(storage);
    const other = await open(options);
    for (const id of ['a', 'b', 'c']) {
      await daybit.programs.put(id, TEN);
      await other.programs.get(id);
      const [saved] = await Promise.allSettled([
        daybit.programs.put(id, { ...TEN, wallet: 'p' }),
        other.program(id).checkIn(id),
      ]);
      expect(saved.reason?.code ?? 'invalid_input').toBe('invalid_input');
      expect((await daybit.program(saved.value ? 'p' : id).status(id)).balances).toEqual({ points: 10 });
    }
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test("the versions of a name go on counting, so a deleted program's version fits no new one", async () => {
    const { daybit } = await stage(storage);
    const { programs } = daybit;
    await programs.put('p', TEN);
    await programs.delete('p', { confirm: 'p' });
    await rejectsWith(programs.put('p', {}, { ifVersion: 2 }), 'version_conflict', /does not exist/);
    expect((await programs.put('p', {}, { dryRun: true })).version).toBe(3);
    expect((await programs.put('p', {}, { ifVersion: 0 })).version).toBe(3);
    for (const ifVersion of [1, 2]) await rejectsWith(programs.put('p', TEN, { ifVersion }), 'version_conflict');
    await programs.delete('p', { confirm: 'p' });
    await daybit.track('p', 'u');
    await daybit.deleteEvent('p', { confirm: 'p' });
    expect((await programs.put('p', TEN)).version).toBe(4);
    expect((await programs.versions('p')).map(({ version }) => version)).toEqual([4]);
    expect((await programs.put('q', {})).version).toBe(1);
  });
});
