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

const daysSince = (start, y, m, d) => (Date.UTC(y, m - 1, d) - Date.parse(start)) / 86_400_000;
/** As Java's ObjectOutputStream writes a string, and a Long. */
const javaString = (text) => Buffer.concat([Buffer.of(0xac, 0xed, 0, 5, 0x74, 0, text.length), Buffer.from(text)]);
const javaLong = (number) =>
  Buffer.from(
    `\xac\xed\0\x05sr\0\x0ejava.lang.Long;\x8b\xe4\x90\xcc\x8f#\xdf\x02\0\x01J\0\x05valuexr\0\x10java.lang.Number\x86\xac\x95\x1d\x0b\x94\xe0\x8b\x02\0\0xp${'\0'.repeat(7)}${String.fromCharCode(number)}`,
    'latin1',
  );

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
    [
      { layout: 'user-year', key: ':{user}:{yyyy}', firstBit: 1 },
      (p, u, y, m, d) => [`${p}:${u}:${y}`, daysSince(`${y}-01-01`, y, m, d) + 1],
    ],
    [
      { layout: 'user-since', key: ':{user}', since: '2024-02-29' },
      (p, u, y, m, d) => [`${p}:${u}`, daysSince('2024-02-29', y, m, d)],
    ],
    [
      { layout: 'user-month', key: ':spring:{user}:{yyyy}{mm}', firstBit: 0 },
      (p, u, y, m, d) => [javaString(`${p}:spring:${u}:${y}${two(m)}`), d - 1],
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

  it("a framework's prefix does not become part of every id, and any other is shown", async () => {
    const { daybit, client, prefix } = await build((p, u) => [`laravel_database_${u}:${p}:202603`, 0]);
    const from = [servers[kind]].flat()[0];
    const run = (key) => daybit.transfer.importRedis({ from, key, layout: 'user-month', firstBit: 0, dryRun: true });
    const key = `{user}:${prefix}:{yyyy}{mm}`;
    await expect(run(`sign:${key}`)).rejects.toThrow(/^No key.*prefix/);
    await expect(run(key)).rejects.toThrow(/prefix "laravel_database_".*before \{user\}/);
    expect((await run(`laravel_database_${key}`)).preview.map(({ user }) => user).sort()).toEqual([
      '0',
      '7',
      '9000001',
    ]);
    for (const user of [7, 8]) await client.setbit(`shop:${user}:${prefix}:other:202603`, 0, 1);
    const { understood, preview } = await run(`{user}:${prefix}:other:{yyyy}{mm}`);
    expect(understood.everyIdStartsWith).toBe('shop:');
    expect(preview.map(({ user }) => user).sort()).toEqual(['shop:7', 'shop:8']);
  });

  it.each([
    [['43L', '44', '"45L"'], '42,43,44,45L'],
    [['43L', '17A'], '17A,42L,43L'],
  ])("42L is Fastjson's 42 only if all sets can be its, beside %j", async (members, users) => {
    const { daybit, run, client, prefix } = await build((p) => [`${p}:other`, 1]);
    await client.sadd(`${prefix}:20260303`, '42L');
    await client.sadd(`${prefix}:20260304`, ...members);
    await run({ layout: 'day-set', key: ':{yyyy}{mm}{dd}' });
    expect((await daysIn(daybit)).map((day) => day.split(' ')[0]).join()).toBe(users);
  });

  it('a key whose id is not UTF-8 is a bad row, inside a Java string too', async () => {
    const { run, client, prefix } = await build((p) => [`${p}:7`, 0]);
    const name = Buffer.from(`${prefix}:\xed\xa0\xbc`, 'latin1');
    for (const key of [name, javaString(name)]) await client.setbit(key, 0, 1);
    const summary = await run({ layout: 'user-since', key: ':{user}', since: '2026-01-01', skipBadRows: true });
    expect(summary).toMatchObject({ added: 1, skipped: 2 });
  });

  it("a year's first bit and the day of offset 0 must be stated", async () => {
    const { run } = await build((p, u, y, m, d) => [`${p}:${u}:${y}`, daysSince(`${y}-01-01`, y, m, d)]);
    const options = { layout: 'user-year', key: ':{user}:{yyyy}' };
    await expect(run(options)).rejects.toThrow(/--first-bit 0 if/);
    await expect(run({ ...options, firstBit: 1 })).rejects.toThrow(/day 0 of 2026.*--first-bit 0/);
    await expect(run({ ...options, firstBit: 0, since: '2024-01-01' })).rejects.toThrow(/--since is not for/);
    await expect(run({ layout: 'user-since', key: ':{user}' })).rejects.toThrow(/--since/);
  });

  it('sets give their members, however Spring wrote them', async () => {
    const { daybit, run, client, prefix } = await build((p) => [`${p}:20260305`, 1]);
    await client.sadd(`${prefix}:20260303`, '梅', '"li"', ...Array.from({ length: 2500 }, (_, user) => `u${user}`));
    await client.sadd(javaString(`${prefix}:20260304`), javaString('bo'), javaLong(42));
    const summary = await run({ layout: 'day-set', key: ':{yyyy}{mm}{dd}', skipBadRows: true });
    expect(summary).toMatchObject({ added: 2504, badRows: [{ problem: 'it is not a set.' }] });
    expect((await daysIn(daybit)).filter((day) => !day.startsWith('u'))).toEqual([
      '42 2026-03-04',
      'bo 2026-03-04',
      'li 2026-03-03',
      '梅 2026-03-03',
    ]);
  });

  it('members of a binary codec are bad rows, and text that only looks serialized stays as it is', async () => {
    const { daybit, run, client, prefix } = await build((p) => [`${p}:other`, 1]);
    // Kryo's Long 42 and its string "bo", and igbinary's 42.
    const binary = ['0954', '0362ef', '00000002062a'].map((hex) => Buffer.from(hex, 'hex'));
    await client.sadd(`${prefix}:20260303`, ...binary, 'i:42', '"a\\x"');
    const { badRows } = await run({ layout: 'day-set', key: ':{yyyy}{mm}{dd}', skipBadRows: true });
    expect(badRows).toHaveLength(3);
    expect(await daysIn(daybit)).toEqual(['"a\\x" 2026-03-03', 'i:42 2026-03-03']);
  });

  it('a key that is plainly no bitmap is refused by name, and a bitmap that looks like text is not', async () => {
    const { run, client, prefix } = await build((p) => [`${p}:d:20260301`, 1]);
    for (const offset of [2, 3, 7]) await client.setbit(`${prefix}:d:20260302`, offset, 1);
    await client.pfadd(`${prefix}:d:20260303`, 'a', 'b');
    await client.incrby(`${prefix}:d:20260304`, 42);
    await client.set(`${prefix}:d:20260305`, '{"users":3}');
    await client.set(`${prefix}:d:20260306`, 'mei,kai');
    await client.set(`${prefix}:d:20260307`, javaLong(3));
    const { added, badRows } = await run({ layout: 'day', key: ':d:{yyyy}{mm}{dd}', skipBadRows: true });
    expect(added).toBe(4);
    expect(badRows.map(({ where, problem }) => where.slice(-3, -1) + /but( [\w ]+)/.exec(problem)[1]).sort()).toEqual([
      '03 a HyperLogLog',
      '04 a number',
      '05 JSON',
      '06 text',
      '07 a serialized Java object',
    ]);
    await client.setbit(`${prefix}:s:7`, 0, 1);
    await client.set(`${prefix}:s:7:last`, '2026-03-01');
    await expect(run({ layout: 'user-since', key: ':s:{user}', since: '2026-01-01' })).rejects.toThrow(
      /7:last": it is not a bitmap, but a date/,
    );
    await client.incr(`${prefix}:n:7:202603`);
    await expect(run({ layout: 'user-month', key: ':n:{user}:{yyyy}{mm}', firstBit: 0 })).rejects.toThrow(
      /7:202603" is not a bitmap but a number/,
    );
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

  it('conditions choose the rows, and a time is joined to its date', async () => {
    const { daybit, run } = await build('d DATE, t TIME, ok BOOLEAN, note VARCHAR(9)', (u, y, m, d) => [
      u,
      `'${y}-${two(m)}-${two(d)}'`,
      "'20:00:00'",
      u === 7,
      d === 1 ? "'it''s'" : 'NULL',
    ]);
    const options = { layout: 'check-in', dateColumn: 'd', timeColumn: 't', fromZone: 'UTC' };
    await expect(run({ ...options, where: "note=x' OR '1'='1" })).rejects.toThrow(/no row meets/);
    expect((await run({ ...options, where: ['ok=true', "note!=it's"] })).understood.rowsLeftOut).toBe('3');
    expect(await daysIn(daybit)).toEqual(['7 2026-02-01', '7 2026-03-01']);
  });

  it('a column that was not named can still say that rows do not count', async () => {
    const { run } = await build('d DATE, deleted BOOLEAN', (u, y, m, d) => [u, `'${y}-${two(m)}-${two(d)}'`, u === 0]);
    const { answers } = await run({ layout: 'check-in' }).catch((error) => error);
    expect(answers.map(({ rows }) => rows)).toEqual([4, 5]);
    for (const { options, rows } of answers)
      expect(await run({ layout: 'check-in', ...options })).toMatchObject({ rows });
  });

  it('year, month and day columns', async () => {
    const { daybit, run } = await build('y INT, m INT, d INT', (...day) => day);
    const options = { layout: 'check-in', yearColumn: 'y', monthColumn: 'm', dayColumn: 'd' };
    await expect(run({ ...options, dayColumn: 'd + 1' })).rejects.toThrow(/Cannot read.*d \+ 1/);
    await run(options);
    expect(await daysIn(daybit)).toEqual(expected);
  });
});
