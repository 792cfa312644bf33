import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Cluster, Redis } from 'ioredis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sqlCommand } from '../support/servers.js';
import { createDatabase, servers, temporaryFolder, uniqueName } from '../support/storage.js';
import { daysIn, memory } from './support.js';

const calendar = [
  [7, 2026, 1, 1],
  [7, 2026, 1, 31],
  [7, 2026, 2, 28],
  [9_000_001, 2026, 2, 1],
  [0, 2024, 2, 29],
];
const two = (number) => String(number).padStart(2, '0');
const expected = calendar.map(([user, y, m, d]) => `${user} ${y}-${two(m)}-${two(d)}`).sort();
const since2020 = (y, m, d) => (y - 2020) * 365 + (m - 1) * 30 + d - 1;

describe.each(['redis', 'cluster'])('from %s', (kind) => {
  /** Sets a bit for each day, and gives the import. A Cluster is named by one node alone. */
  async function build(bitOf) {
    const [from, prefix] = [[servers[kind]].flat()[0], `${uniqueName()}[*]`];
    const client = kind === 'redis' ? new Redis(from) : new Cluster([from]);
    onTestFinished(() => client.disconnect());
    for (const day of calendar) await client.setbit(...bitOf(prefix, ...day), 1);
    const daybit = await memory();
    const run = ({ key, ...options }) => daybit.transfer.importRedis({ from, key: prefix + key, ...options });
    return { daybit, run, client, prefix };
  }
  const it = test.skipIf(!servers[kind]);

  it.each([
    [
      { layout: 'user-month', key: ':{user}:{yyyy}{mm}', firstBit: 0 },
      (p, u, y, m, d) => [`${p}:${u}:${y}${two(m)}`, d - 1],
    ],
    [
      { layout: 'user-month', key: '_{yyyy}_{mm}:{{user}}', firstBit: 1 },
      (p, u, y, m, d) => [`${p}_${y}_${two(m)}:{${u}}`, d],
    ],
    [{ layout: 'day', key: ':{yyyy}-{mm}-{dd}' }, (p, u, y, m, d) => [`${p}:${y}-${two(m)}-${two(d)}`, u]],
    [{ layout: 'bitmapist', key: '' }, (p, u, y, m, d) => [`trackist_${p}_${y}-${m}-${d}`, u]],
    [
      { layout: 'since-2020', key: ':{user}:{yyyy}{mm}' },
      (p, u, y, m, d) => [`${p}:${u}:${y}${two(m)}`, since2020(y, m, d)],
    ],
  ])('%j gives the calendars back', async (options, bitOf) => {
    const { daybit, run } = await build(bitOf);
    expect(await run(options)).toMatchObject({ added: 5, users: 3 });
    expect(await daysIn(daybit)).toEqual(expected);
  });

  it('the first bit must be stated, and a wrong one cannot be skipped over', async () => {
    const { run, client, prefix } = await build((p, u, y, m, d) => [`${p}:${u}:${y}${two(m)}`, d]);
    const options = { layout: 'user-month', key: ':{user}:{yyyy}{mm}' };
    await expect(run(options)).rejects.toThrow(/--first-bit 0 if/);
    await expect(run({ ...options, firstBit: 0, skipBadRows: true })).rejects.toThrow(/impossible.*--first-bit 1/);
    await expect(run({ ...options, firstBit: 1, key: `x${options.key}` })).rejects.toThrow(/No key/);
    await client.sadd(`${prefix}:8:202601`, 1);
    await expect(run({ ...options, firstBit: 1 })).rejects.toThrow(/8:202601.*not a bitmap/);
  });

  it('a bit that a 31st shares with a 1st is reported', async () => {
    const { daybit, run } = await build((p, u, y, m, d) => [`${p}:${u}`, since2020(y, m, d)]);
    const options = { layout: 'since-2020', key: ':{user}' };
    await expect(run(options)).rejects.toThrow(/2026-01-31 or 2026-02-01.*--shared-bit/);
    expect(await run({ ...options, skipBadRows: true })).toMatchObject({ added: 3, skipped: 2 });
    expect((await run({ ...options, sharedBit: 'both' })).understood.sharedBits).toBe('2 (both)');
    expect(await daysIn(daybit)).toEqual([...expected, '7 2026-02-01', '9000001 2026-01-31'].sort());
  });
});

describe.each(['sqlite', 'mysql', 'postgres'])('from %s', (engine) => {
  async function build(columns, rowOf) {
    const name = engine === 'mysql' ? '`old"``s`' : '"old""`s"';
    const values = calendar.map((day) => `(${rowOf(...day)})`);
    const script = `CREATE TABLE ${name} (user_id BIGINT, ${columns}); INSERT INTO ${name} VALUES ${values}`;
    const from = engine === 'sqlite' ? join(temporaryFolder(), 'old.db') : await createDatabase(servers[engine]);
    if (engine === 'sqlite') new Sqlite(from).exec(script).close();
    else await sqlCommand(from, engine === 'mysql' ? `SET time_zone = '+00:00'; ${script}` : script);
    const daybit = await memory();
    return { daybit, run: (options) => daybit.transfer.importSql({ from, table: 'old"`s', ...options }) };
  }
  const it = test.skipIf(engine !== 'sqlite' && !servers[engine]);
  const text = (d) => '1'.padStart(d, '0').padEnd(31, '0');

  it.each([
    ['BIGINT', 'lowest', (d) => 2 ** (d - 1)],
    ['VARCHAR(31)', 'leftmost', (d) => `'${text(d)}'`],
    ...(engine === 'sqlite'
      ? []
      : [
          ['BIT(31)', 'lowest', (d) => `B'${text(32 - d)}'`],
          ['BIT(31)', 'leftmost', (d) => `B'${text(d)}'`],
        ]),
  ])('a month as %s with day 1 %s', async (type, bitOrder, bitsOf) => {
    const { daybit, run } = await build(`month INT, bit_log ${type}`, (u, y, m, d) => [u, y * 100 + m, bitsOf(d)]);
    const wrong = bitOrder === 'lowest' ? 'leftmost' : 'lowest';
    await expect(run({ layout: 'user-month', bitOrder: wrong })).rejects.toThrow(`Try --bit-order ${bitOrder}`);
    await run({ layout: 'user-month', bitOrder });
    expect(await daysIn(daybit)).toEqual(expected);
  });

  it("a timestamp needs the old server's zone, unless it is an instant", async () => {
    const types = {
      sqlite: ['TEXT', 'TEXT', 'Z'],
      mysql: ['DATETIME', 'TIMESTAMP', ''],
      postgres: ['TIMESTAMP', 'TIMESTAMPTZ', 'Z'],
    }[engine];
    const { daybit, run } = await build(`wall ${types[0]}, instant ${types[1]}`, (u, y, m, d) => {
      const utc = new Date(Date.UTC(y, m - 1, d, -8)).toISOString().slice(0, 19).replace('T', ' ');
      return [u, `'${utc}'`, `'${utc}${types[2]}'`];
    });
    await expect(run({ layout: 'check-in', dateColumn: 'wall' })).rejects.toThrow(/--from-zone/);
    await run({ layout: 'check-in', dateColumn: 'wall', fromZone: 'UTC' });
    expect(await run({ layout: 'check-in', dateColumn: 'instant' })).toMatchObject({ rows: 5, added: 0 });
    expect(await daysIn(daybit)).toEqual(expected);
  });

  it('year, month and day columns', async () => {
    const { daybit, run } = await build('y INT, m INT, d INT', (...day) => day);
    const options = { layout: 'check-in', yearColumn: 'y', monthColumn: 'm', dayColumn: 'd' };
    await expect(run({ ...options, dayColumn: 'd + 1' })).rejects.toThrow(/Cannot read.*d \+ 1/);
    await run(options);
    expect(await daysIn(daybit)).toEqual(expected);
  });
});
