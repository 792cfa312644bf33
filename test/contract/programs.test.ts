import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { openDaybit } from '../../src/index.js';
import { rejectsWith, scenariosOn, stage } from '../support/scenario.js';
import { onStorages, open, query, TWO_PER_ENGINE } from '../support/storage.js';

onStorages(TWO_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('a new database pays ten points a day', {}, async ({ daybit }) => {
    expect((await daybit.program('daily').checkIn('u')).rewards).toEqual([
      { rule: 'daily', asset: 'points', amount: 10 },
    ]);
    await rejectsWith(daybit.program('dayly').checkIn('u'), 'not_found', /dayly.*daily, p/);
  });

  scenario('the same rules make no new version, and a stale version is refused', {}, async ({ daybit }) => {
    const rewards = [{ id: 'r', count: 'total', steps: [{ a: 1, b: 2 }] }];
    expect(await daybit.programs.put('签到', { rewards }, { ifVersion: 0 })).toMatchObject({
      id: '签到',
      version: 1,
      rules: { rewards },
    });
    const same = { maxFreezes: 2, rewards: [{ steps: [{ b: 2, a: 1 }], after: 'restart', count: 'total', id: 'r' }] };
    expect((await daybit.programs.put('签到', same)).version).toBe(1);
    const races = await Promise.allSettled(
      [3, 4].map((maxFreezes) => daybit.programs.put('签到', { maxFreezes }, { ifVersion: 1 })),
    );
    expect(races.map(({ value, reason }) => value?.version ?? reason.code).sort()).toEqual([2, 'version_conflict']);
    expect((await daybit.programs.list()).map(({ id }) => id)).toEqual(['daily', 'p', '签到']);
  });

  scenario('programs and events share their names', {}, async ({ daybit }) => {
    await daybit.track('login', 'u');
    await rejectsWith(daybit.programs.put('login', {}), 'invalid_input', /name of an event/);
    await rejectsWith(daybit.track('p', 'u'), 'invalid_input', /name of a program/);
    await rejectsWith(daybit.program('login').status('u'), 'not_found');
  });

  scenario('a write in another process follows a change of rules at once', {}, async ({ daybit, options }) => {
    const other = await open(options);
    await daybit.programs.put('p', { rewards: [{ id: 'new', count: 'total', every: 1, give: { gems: 1 } }] });
    expect((await other.program('p').checkIn('u')).status.balances).toEqual({ gems: 1 });
  });

  scenario('so does a write in a process that is busy', {}, async ({ daybit, options }) => {
    const busy = (await open(options)).program('p');
    let [calls, saved] = [0, 0];
    const paid = [];
    const changing = (async () => {
      while (calls < 150) await sleep(5);
      for (let gems = 1; gems <= 8; gems++) {
        await daybit.programs.put('p', { rewards: [{ id: 'new', count: 'total', every: 1, give: { gems } }] });
        saved = gems;
      }
    })();
    while (saved < 8) {
      const before = saved;
      const { status } = await busy.checkIn(calls++, { dryRun: true });
      paid.push({ before, gems: status.balances.gems ?? 0 });
    }
    await changing;
    expect(paid.filter(({ before, gems }) => gems < before)).toEqual([]);
    expect(paid.at(-1).gems).toBeGreaterThanOrEqual(7);
  });

  test("the database's zone is kept, and changes only on purpose", async () => {
    const { daybit, p, options } = await stage(storage, {}, { timeZone: 'Asia/Shanghai' });
    await p.checkIn('v');
    await rejectsWith(openDaybit({ ...options, timeZone: 'UTC' }), 'misconfigured', /--change-time-zone UTC/);
    expect((await (await open({ ...options, timeZone: undefined })).program('p').status('u')).timeZone).toBe(
      'Asia/Shanghai',
    );
    await daybit.changeTimeZone('Europe/Paris');
    expect((await p.status('u')).timeZone).toBe('Europe/Paris');
  });

  test('a database from a newer Daybit is refused', async () => {
    const { options } = await stage(storage);
    await query(options.database, 'INSERT INTO daybit_migrations (version) VALUES (99)');
    await rejectsWith(openDaybit(options), 'misconfigured', /migration 99.*Upgrade/).finally(() =>
      query(options.database, 'DELETE FROM daybit_migrations WHERE version = 99'),
    );
  });

  test('close finishes what it accepted and refuses the rest', async () => {
    const { daybit, p, options } = await stage(storage);
    const accepted = Array.from({ length: 300 }, (_, index) => p.checkIn(index));
    const closing = daybit.close();
    await rejectsWith(p.checkIn('late'), 'closed');
    await Promise.all([closing, ...accepted]);
    expect(await (await open(options)).analytics.count({ active: 'p', on: '2026-01' })).toBe(300);
  });
});
