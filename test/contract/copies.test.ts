// A copy for staging, or a backup that is restored elsewhere, must not act as production.
import { copyFileSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startReceiver } from '../support/receiver.js';
import { rejectsWith, stage } from '../support/scenario.js';
import { onStorages, open, storages, temporaryFolder } from '../support/storage.js';
import { until } from '../support/until.js';

/** A database whose worker has sent one event, and has left a second. */
async function production(storage) {
  const staged = await stage(storage);
  const receiver = await startReceiver();
  await staged.daybit.webhooks.put('shop', { url: receiver.url });
  await staged.p.checkIn('sent');
  const worker = staged.daybit.startWorker();
  await until(() => receiver.received.length === 1);
  await worker.stop();
  await staged.p.checkIn('waiting');
  return { ...staged, receiver };
}

onStorages(['sqlite', 'mysql', 'postgres', 'partitioned+redis', 'citus+redis'], (storage) => {
  test("a copy holds its original's events, until retry says that it is production", async () => {
    const { daybit, options, receiver } = await production(storage);
    const database = join(temporaryFolder(), 'copy.db');
    await daybit.transfer.copyTo(database);
    const copy = await open({ database, now: options.now });
    await copy.webhooks.put('shop', { url: receiver.url, types: ['check_in'] });
    const heard = [];
    await copy.webhooks.handle('own', (event) => heard.push(event));
    await copy.program('p').checkIn('tester');
    const worker = copy.startWorker();
    await until(() => heard.length === 1);
    await worker.stop();
    await copy.flush();
    expect(receiver.received).toHaveLength(1);
    expect((await copy.health()).problems).toEqual([
      { code: 'webhooks_held', detail: expect.stringMatching(/shop.*webhooks retry.*daybit detach/) },
    ]);

    expect(await copy.webhooks.retry()).toEqual({ retried: 0, released: ['shop'] });
    copy.startWorker();
    await until(() => receiver.received.length === 3);
    expect((await copy.health()).problems).toEqual([]);
  });

  test('detach is refused on the original, however its address is written', async () => {
    const { daybit, options } = await production(storage);
    const link = join(temporaryFolder(), 'link');
    if (storage.engine === 'sqlite') symlinkSync(dirname(options.database), link);
    const database =
      storage.engine === 'sqlite'
        ? relative('.', join(link, 'daybit.db'))
        : options.database
            .replace(/^postgres/, 'postgresql')
            .replace(/^mysql/, 'mariadb')
            .replace('127.0.0.1', 'localhost');
    await rejectsWith((await open({ database, now: options.now })).detach(), 'invalid_input', /shop.*the original/);
    expect((await daybit.health()).webhooks.pending).toBe(1);
  });
});

test('detach on a restored backup revokes the keys that came with it', async () => {
  const { daybit, options } = await production(storages[0]);
  const { id, key } = await daybit.keys.create({ role: 'admin' });
  await daybit.close();
  const database = join(temporaryFolder(), 'daybit.db');
  copyFileSync(options.database, database);
  const copy = await open({ ...options, database });
  const detached = await copy.detach();
  expect(await copy.keys.verify(key)).toBeNull();
  expect(detached).toMatchObject({ subscribers: ['shop'], keys: [id] });
  expect((await copy.health()).problems).toEqual([]);
});

test('a location has no password or option, and tells databases apart', async () => {
  const { locationOf } = await import('../../src/sql/location.js');
  expect(locationOf('postgresql://app:secret@DB.example/daybit?sslmode=require&password=secret')).toBe(
    'postgres://db.example:5432/daybit',
  );
  const different = [
    'postgres://db.example/daybit',
    'postgres://db.example:5433/daybit',
    'postgres://db.example/staging',
    'postgres://db.example/daybit?schema=staging',
    'postgres://db.example/daybit?options=-c search_path=test',
    'postgres:///daybit?host=staging.example',
    'postgres:///daybit?host=/cloudsql/production',
    'postgres:///daybit?host=/cloudsql/staging',
    'mysql://localhost/daybit?socketPath=/run/production.sock',
    'mysql://localhost/daybit?socketPath=/run/staging.sock',
    'postgres://postgres.one@eu.pooler.supabase.com/postgres',
    'postgres://postgres.two@eu.pooler.supabase.com/postgres',
  ];
  expect(new Set(different.map(locationOf)).size).toBe(different.length);
});

test("a local database is known by its machine's name, except in a container", async () => {
  const { locationOf } = await import('../../src/sql/location.js');
  const { hostname } = await import('node:os');
  const { options } = await stage(storages[0]);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('KUBERNETES_SERVICE_HOST', 'set');
  expect(locationOf(options.database)).toMatch(/daybit\.db on volume \d+-\d+$/);
  expect(locationOf('mysql://127.0.0.1/daybit')).toBe('mysql://localhost:3306/daybit');
  vi.stubEnv('KUBERNETES_SERVICE_HOST', '');
  const isContainer = /^[\da-f]{12}$/.test(hostname());
  for (const address of [options.database, 'mysql://127.0.0.1/daybit'])
    expect(locationOf(address).endsWith(` on ${hostname().toLowerCase()}`)).toBe(!isContainer);
});
