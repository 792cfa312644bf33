// Who can read a SQLite file, and what an erasure leaves in it.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { rejectsWith } from '../support/scenario.js';
import { open, temporaryFolder } from '../support/storage.js';
import { until } from '../support/until.js';
import { openWithProgram } from './daybit.js';

const newPath = () => join(temporaryFolder(), 'daybit.db');
const filesOf = (path) => readdirSync(dirname(path)).map((name) => join(dirname(path), name));
const modesOf = (path) => filesOf(path).map((file) => (statSync(file).mode & 0o777).toString(8));

function connect(path) {
  const file = new Sqlite(path);
  onTestFinished(() => file.close());
  return file;
}

describe("a SQLite file's mode", () => {
  test('is 0600 for a new file, its log and its shared memory, and for a copy', async () => {
    const [database, copy] = [newPath(), newPath()];
    const daybit = await openWithProgram({ database });
    await daybit.transfer.copyTo(copy);
    expect([modesOf(database), modesOf(copy)]).toEqual([['600', '600', '600'], ['600']]);
  });

  test.each([
    ['644', '600'],
    ['664', '660'],
    ['640', '640'],
  ])('of %s is %s once Daybit has opened it, also through a link', async (before, after) => {
    const [database, link] = [newPath(), newPath()];
    connect(database).exec('PRAGMA journal_mode = WAL; CREATE TABLE other (id)');
    for (const file of filesOf(database)) chmodSync(file, before);
    symlinkSync(database, link);
    await open({ database: link });
    expect(modesOf(database)).toEqual([after, after, after]);
  });

  test('stays as it is if the file is no database', async () => {
    const database = newPath();
    writeFileSync(database, 'user,day\n'.repeat(100));
    chmodSync(database, '644');
    await rejectsWith(open({ database }), 'misconfigured');
    expect(modesOf(database)).toEqual(['644']);
  });
});

describe('after an erasure, the id is not in the SQLite file or its log', () => {
  const idOf = (number) => `id-${createHash('md5').update(`${number}`).digest('hex').slice(0, 12)}`;
  const [mei, kai] = [idOf('mei'), idOf('kai')];

  /** Another process reads the bytes, because closing the file in this one would end SQLite's locks. */
  function idsIn(path) {
    const bytes = execFileSync('cat', filesOf(path), { encoding: 'latin1', maxBuffer: 2 ** 28 });
    return new Set(bytes.match(/id-[\da-f]{12}/g));
  }

  async function withUsers(database = newPath()) {
    const daybit = await openWithProgram({ database });
    for (const user of [mei, kai]) await daybit.program('p').checkIn(user);
    await daybit.flush();
    return { daybit, database };
  }

  test('while another connection is writing', async () => {
    const { daybit, database } = await withUsers();
    const other = (await open({ database })).program('p');
    let isErased = false;
    const writing = (async () => {
      for (let number = 0; !isErased; number++) await other.checkIn(`u${number}`);
    })();
    await daybit.users.erase(mei).finally(() => {
      isErased = true;
    });
    await writing;
    expect([...idsIn(database)]).toEqual([kai]);
  });

  test('nor in the pages that a writer without secure_delete has freed, or the gaps that moved rows leave', async () => {
    const { daybit, database } = await withUsers();
    const other = connect(database);
    other.exec('CREATE TABLE scratch (id TEXT)');
    other.prepare('INSERT INTO scratch VALUES (?)').run(`${mei} `.repeat(50_000));
    other.exec('DROP TABLE scratch');
    await daybit.users.erase(mei);
    expect([...idsIn(database)]).toEqual([kai]);

    const crowd = Array.from({ length: 3000 }, (_, number) => idOf(number));
    await Promise.all(crowd.map((user) => daybit.program('p').checkIn(user)));
    await Promise.all(crowd.slice(0, 300).map((user) => daybit.users.erase(user)));
    const left = idsIn(database);
    expect(crowd.filter((user) => left.has(user))).toEqual(crowd.slice(300));
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test('once a long read has ended, though the process that erased is gone', async () => {
    const { daybit, database } = await withUsers();
    const reader = connect(database);
    reader.exec('BEGIN; SELECT * FROM daybit_users');
    expect(await daybit.users.erase(mei)).toMatchObject({ erased: true });
    await daybit.close();
    reader.exec('COMMIT');
    expect(idsIn(database)).toContain(mei);
    await open({ database });
    await until(() => !idsIn(database).has(mei));
  });

  test('once the subscribers have heard of it, or are removed', async () => {
    const { daybit, database } = await withUsers();
    const heard = [];
    await daybit.webhooks.handle('shop', ({ data }) => void heard.push(data.user), { types: ['erase'] });
    await daybit.users.erase(mei);
    const worker = daybit.startWorker();
    await until(() => heard.includes(mei) && !idsIn(database).has(mei));
    await worker.stop();
    await daybit.users.erase(kai);
    await daybit.webhooks.remove('shop');
    await until(() => !idsIn(database).has(kai));
  });

  test('of a large file too, which is rewritten at most once a day', async () => {
    const { daybit, database } = await withUsers();
    const other = connect(database);
    other.exec('CREATE TABLE ballast AS SELECT zeroblob(17000000)');
    const rewrites = () => other.pragma('schema_version', { simple: true });
    const before = rewrites();
    for (const user of [mei, kai]) await daybit.users.erase(user);
    expect([[...idsIn(database)], rewrites() - before]).toEqual([[], 1]);

    other.exec("UPDATE daybit_counters SET value = value - 86400000 WHERE name = 'rewriteBeganMs'");
    await until(() => rewrites() - before === 2);
  });
});
