// A process of an old release that runs on through the migration must stop writing, and lose nothing.
// This compiles the releases from git's history, so it is not part of the suite: run `npm run test:old-releases`.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Load } from '../../test/faults/load.js';
import { serve } from '../../test/faults/processes.js';
import { buildCommit, RELEASES } from '../../test/support/builds.js';
import { rejectsWith } from '../../test/support/scenario.js';
import { onStorages, open } from '../../test/support/storage.js';
import { newDatabase, restore } from '../../test/upgrades/restore.js';
import { NOW } from '../../test/upgrades/story-3.js';

const folder = mkdtempSync(join(tmpdir(), 'daybit-releases-'));
const releases = {};
beforeAll(() => {
  for (const [format, commit] of Object.entries(RELEASES)) releases[format] = buildCommit(commit, folder);
}, 600_000);
afterAll(() => rmSync(folder, { recursive: true }));

async function openRelease(format, options) {
  const daybit = await (await import(releases[format].library)).openDaybit(options);
  onTestFinished(() => daybit.close());
  return daybit;
}

onStorages(['sqlite', 'mysql+redis', 'postgres+redis'], (storage) => {
  test('a process of format 1 fails every kind of write after the migration', async () => {
    const { options } = await restore(1, storage);
    const old = await openRelease(1, { ...options, now: () => new Date('2027-06-01') });
    await old.program('daily').grant('u', { points: 5 }, { idempotencyKey: 'order' });
    let now = new Date('2027-06-01');
    const daybit = await open({ ...options, now: () => now });
    const before = await daybit.users.export('mei');
    for (const write of [
      () => old.program('daily').checkIn('mei'),
      () => old.users.erase('mei'),
      () => old.tags.remove('vip', ['mei']),
      () => old.programs.put('daily', {}),
      () => old.archive({ ledgerDays: 3 }),
    ])
      await rejectsWith(write(), 'unavailable');
    expect(await daybit.users.export('mei')).toEqual(before);
    now = new Date('2028-06-01');
    expect((await daybit.program('daily').grant('u', { points: 5 }, { idempotencyKey: 'order' })).replayed).toBe(true);
  });

  test('G2: a server of format 1 that is left running under load loses nothing', async () => {
    const options = { ...(await storage.fresh()), database: await newDatabase(storage) };
    const old = await serve(options, { main: releases[1].binary });
    const load = await Load.start([old]);
    const upgraded = await serve(options);
    await load.until(() => load.failures.length >= 20);
    load.servers = [upgraded, old];
    await load.advance(100);
    await load.stop();
    load.servers = [upgraded];
    expect(await load.audit(options)).toEqual([]);
    expect([...new Set(load.failures)]).toEqual(['unavailable']);
  });
});

onStorages(['sqlite', 'mysql+redis', 'postgres+redis', 'citus+redis'], (storage) => {
  test('a process of format 3 refuses to write after the migration', async () => {
    const options = { ...(await restore(3, storage)).options, now: () => NOW };
    const old = await openRelease(3, options);
    await open(options);
    await rejectsWith(old.program('p').grant('mei', { points: 1 }), 'misconfigured', /Upgrade Daybit/);
  });
});
