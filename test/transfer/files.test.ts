import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/storage.js';
import { bytesOf, daysFrom, daysIn, exported, exportedBytes, memory } from './support.js';

const expected = ['梅 2026-03-04', '梅 2026-03-14', 'u2 2026-03-04'].sort();
const rows = (a, b) => [`梅,${a}`, `梅,${b}`, `u2,${a}`];
const clean = ['user_id,date', ...rows('2026-03-04', '2026-03-14')].join('\n');
const dated = (a, b) => ['user,date', ...rows(`"${a}"`, `"${b}"`)].join('\n');
const objects = rows('2026-03-04', '2026-03-14').map((row) => ({ uid: row.split(',')[0], day: row.split(',')[1] }));
const gbk = Buffer.from(clean.replaceAll('梅', '\xc3\xb7'), 'latin1');
const notUtf8 = Buffer.from('user,date\n\xd5\xc5\xc8\xfd,2026-03-04', 'latin1');

test.each([
  ['a byte-order mark', `\uFEFF${clean}`],
  ['two byte-order marks', `\uFEFF\uFEFF${objects.map((row) => JSON.stringify(row)).join('\n')}`],
  ['UTF-16', Buffer.from(`\uFEFF${clean.replaceAll(',', '\t').replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${clean}`, 'utf16le').swap16()],
  ['GBK', gbk, { encoding: 'gbk' }],
  ['bare CR', clean.replaceAll('\n', '\r')],
  ['mixed line ends and empty rows', clean.replace('\n', '\r\n,\r\n\r')],
  ['a sep= line', `sep=;\n${clean.replaceAll(',', ';')}`],
  ['a title', `Check-ins, March\n\n${clean.replaceAll(',', '|')}`],
  ['spaces around cells', clean.replaceAll(',', ' , ')],
  ['extra columns', clean.replaceAll('\n', ',"a\nb"\n').replace('"a\nb"', 'note')],
  ['Chinese headers', clean.replace('user_id,date', '用户ID,签到时间')],
  ['no header', rows('2026-03-04', '2026-03-14').join('\n'), { userColumn: '1', dateColumn: '2' }],
  ['aligned text', 'user create_time\n梅   2026-03-04 08:00:00\n梅   2026-03-14 08:00:00\nu2   2026-03-04 09:00:00'],
  ['JSON Lines', '{"uid":"梅","day":20260304}\n\n{"day":"2026-03-14","uid":"梅"}\n{"uid":"u2","day":"2026/3/4"}'],
  ['a line break in the header', clean.replace('user_id,date', '"user\r\nid","sign\r\ndate"')],
  ['a JSON array', JSON.stringify(objects, null, 2)],
  ['a JSON array inside objects', JSON.stringify({ code: 0, data: { columns: ['uid'], list: objects } })],
  [
    'nested JSON',
    objects.map((row) => JSON.stringify({ at: 1, p: row })).join('\n'),
    { userColumn: 'p.uid', dateColumn: 'p.day' },
  ],
  [
    'a nested date beside its own',
    objects
      .map((row) => JSON.stringify({ ...row, user: { id: 1, active: row.uid === 'u2', date: '2020-01-01' } }))
      .join('\n'),
  ],
  [
    "a web server's log",
    objects
      .map(
        ({ uid, day }) =>
          `10.0.0.1 - ${uid} [${day.slice(8)}/Mar/2026:08:00:00 +0800] "GET /a, HTTP/1.1" 200 5 "-" "A (b; c)"`,
      )
      .join('\n'),
    { userColumn: '3' },
  ],
  ['a weekday that shows the order', dated('26-03-04 星期三', '26-03-14 星期六')],
  [
    'an abbreviation and its zone',
    dated('Tue Mar 03 20:00:00 CST 2026', '2026-03-13 20:00 CDT'),
    { fromZone: 'America/Chicago' },
  ],
  ['month first, shown late', dated('3/4/26', '3/14/26')],
  ['day first', dated('04.03.2026', '14.03.2026')],
  ['year first', dated('26/03/04', '26/03/14'), { dateOrder: 'ymd' }],
  ['Chinese dates', dated('2026年3月4日', '2026年3月14日 下午3:05')],
  ['names of months', dated('4 Mar 2026', 'March 14, 2026 11:59 PM')],
  ['Unix time', dated('1772553600', '1773503999000')],
  ['instants', dated('2026-03-03T16:00:00Z', '2026-03-13 20:00:00 -0500')],
  ['own offsets', dated('2026-03-04T23:00:00-08:00', '2026-03-14T00:00+14:00'), { ownOffset: true }],
  ['times of another zone', dated('2026-03-03 16:00', '2026-03-14 15:59'), { fromZone: 'UTC' }],
])('a file with %s gives the same days', async (_, file, options = {}) => {
  const daybit = await memory();
  expect(await daybit.transfer.importFile(bytesOf(file), options)).toMatchObject({ rows: 3, users: 2, added: 3 });
  expect(await daysIn(daybit)).toEqual(expected);
});

test.each([
  ['user,date\nu,2/1/2026', /"2\/1\/2026" \(line 2\).*--date-order/],
  ['user,date\nu,13/1/2026\nu,1/13/2026', /line 2.*line 3.*different orders/],
  [dated('26/03/04', '26/03/14'), /year first or last/],
  ['user,ordered,shipped\nu,2026-03-04,2026-03-05', /"ordered" and "shipped".*--date-column/],
  ['id,pupil,date\n1,a,2026-03-04\n2,a,2026-03-05', /number the rows.*--user-column/],
  ['u,2026-03-04', /--user-column, by number/],
  [notUtf8, /not UTF-8.*--encoding/],
  [`${clean}\n1.7E+18,2026-03-04`, /line 5.*ruined.*--skip-bad-rows/],
  ['{"user":1700000000000000001,"day":"2026-03-04"}', /line 1.*ruined/],
  [`${clean}\n\nu,2026-02-30`, /line 6.*not a real date/],
  [
    'user,date,note\r\nu,2026-03-04,"a\r\nb\r\nc"\r\n\r\nu,never,"d\r\ne"\r\nu,,f',
    /line 6: "never".*line 8: the date is empty/,
  ],
  ['user,date,note\nu,2026-03-04,"a\nb"\nu,never,c', /line 4: "never"/],
  [dated('Wed Mar 04 08:00:00 CST 2026', '2026-03-14'), /CST in .* several zones.*--from-zone/],
  [dated('1.77258E+12', '2026-03-14'), /rounded by a spreadsheet/],
  ['<html><table><tr><td>user</td></tr></table></html>', /HTML/],
  [Buffer.from('d0cf11e0a1b11ae1', 'hex'), /\.xls\).*password/],
  ['[{"user":"u","day":"2026-03-04"},{"user":"v"', /cut short after item 1/],
  ['// March\n[\n{"user":"u","day":"2026-03-04"},\n]', /starts with a comment/],
  ['[{"user":"u","day":"2026-03-04"},7]', /item 2: it is not one JSON object/],
  ['{"a":[{"user":"u","day":"2026-03-04"}],"b":[{"user":"v","day":"2026-03-04"}]}', /lists "a" and "b"/],
  ['{\n"user":"u",\n"day":"2026-03-04"\n}', /not one list/],
  [`[{"a":${'['.repeat(100)}1`, /nested more than 64/],
  [`${clean}\nu,2027-01-01`, /line 5.*later than tomorrow/],
  [`${clean}\n"u,2026-03-04`, /line 5.*quote/],
  [Buffer.from('PK\x03\x04rest'), /as CSV/],
  ['', /empty/],
])('refusal %# names its cause and imports nothing', async (file, message) => {
  const daybit = await memory();
  await expect(daybit.transfer.importFile(bytesOf(file))).rejects.toThrow(message);
  expect(await daysIn(daybit)).toEqual([]);
});

test.each(['x', ','])('a line of %j without end is refused', async (character) => {
  const endless = function* () {
    yield Buffer.from(`${clean}\n`.padEnd(70_000, '\n'));
    for (;;) yield Buffer.alloc(65_536, character);
  };
  await expect((await memory()).transfer.importFile(Readable.from(endless()))).rejects.toThrow(/1 MiB/);
});

test('Windows-1252 is not read as Latin-1, whatever the version of Node', async () => {
  const daybit = await memory();
  const file = Buffer.from('user,date\n\x8aimon O\x92Neil,2026-03-04', 'latin1');
  await daybit.transfer.importFile(bytesOf(file), { encoding: 'windows-1252' });
  expect(await daysIn(daybit)).toEqual(['Šimon O’Neil 2026-03-04']);
});

test("one person's id can be a bigint", async () => {
  const daybit = await memory();
  await daybit.transfer.importFile(bytesOf('date\n2026-03-04'), { user: 2n ** 60n });
  expect(await daysIn(daybit)).toEqual(['1152921504606846976 2026-03-04']);
});

test('an item of JSON without end is refused', async () => {
  const endless = function* () {
    yield Buffer.from('[{"user":"');
    for (;;) yield Buffer.alloc(65_536, 'x');
  };
  await expect((await memory()).transfer.importFile(Readable.from(endless()))).rejects.toThrow(/item 1 .*1 MiB/);
});

test('bad rows can be skipped, and a dry run stores nothing', async () => {
  const daybit = await memory();
  const path = join(temporaryFolder(), 'days.csv.gz');
  writeFileSync(path, gzipSync(clean + '\nu,never'.repeat(150)));
  const summary = await daybit.transfer.importFile(path, { skipBadRows: true, dryRun: true, event: 'visit' });
  expect(summary).toMatchObject({ rows: 3, skipped: 150, added: null, from: '2026-03-04', to: '2026-03-14' });
  expect(summary.badRows).toHaveLength(100);
  expect(await daybit.sources()).toHaveLength(1);
  expect(await daybit.transfer.importFile(path, { skipBadRows: true })).toMatchObject({ added: 3 });
});

test("a time before the program's start of day belongs to the day before", async () => {
  const daybit = await memory();
  await daybit.programs.put('daily', { dayStart: '04:00' });
  await daybit.transfer.importFile(bytesOf('user,at\na,2026-03-04 03:59\nb,2026-03-04\nc,2026-03-03T20:00Z'));
  expect(await daysIn(daybit)).toEqual(['a 2026-03-03', 'b 2026-03-04', 'c 2026-03-04']);
});

test.each(['csv', 'jsonl', 'xlsx'])('days exported as %s import back exactly', async (format) => {
  const ids = [
    '=1+1',
    '-5',
    "'x",
    "'",
    '007',
    'mei ',
    ' mei',
    'mei',
    '1.7E+18',
    'a,"b"',
    'a;=b',
    '@梅',
    '\u3000',
    'user',
    ...[
      'NULL',
      '\\N',
      '-',
      '1001.0',
      '1001',
      '1,001',
      '="7"',
      '`7',
      'v\uFFFD',
      '_x0041_',
      '<&>',
      '\uFFFF',
      '🎉',
      'Total',
    ],
    '1700000000000000001',
  ];
  const marks = ['checked', 'made_up', 'frozen', 'excused'];
  const all = ids.flatMap((user) => marks.map((mark, index) => ({ user, day: `2026-0${index + 1}-04`, mark })));
  const [first, second] = [await memory(), await memory()];
  await first
    .program('daily')
    .importDays([...all, { user: 'mei', day: '2026-12-01', mark: 'excused' }, { user: '007', day: '1970-01-01' }]);
  const file = await exportedBytes(first, 'days', { format });
  if (format === 'csv') expect(String(file)).not.toMatch(/^"?[=+@-]/m);
  await second.transfer.importFile(bytesOf(file));
  for (const user of ids)
    expect((await second.users.export(user)).programs[0].days).toEqual(
      (await first.users.export(user)).programs[0].days,
    );
});

test('the ledger adds up to the balances after old entries were dropped', async () => {
  let now = '2026-01-01T00:00:00Z';
  const daybit = await memory({ now: () => new Date(now) });
  await daybit.program('daily').grant('mei', { gems: 7 });
  now = '2026-06-01T00:00:00Z';
  await daybit.program('daily').spend('mei', { gems: 2 }, { note: '=HYPERLINK(1)' });
  await daybit.archive({ ledgerDays: 3 });
  const lines = (await exported(daybit, 'ledger')).trim().split('\n');
  expect(lines.map((line) => line.split(',').slice(0, 11).toSpliced(1, 2).join())).toEqual([
    'user,kind,day,asset,amount,rule,note,program,bookedOn',
    'mei,carried_forward,,gems,7,,,daily,2026-01-01',
    "mei,spend,,gems,-2,,'=HYPERLINK(1),daily,2026-06-01",
  ]);
  expect(JSON.parse(await exported(daybit, 'users', { format: 'jsonl' })).balances).toEqual({ gems: 5 });
});

test('balances are opened once, and only from a file that is good throughout', async () => {
  const daybit = await memory();
  const run = (text, options) => daybit.transfer.importBalances(bytesOf(`用户ID;积分\nmei;120\n${text}`), options);
  await expect(run('li;1.000')).rejects.toThrow(/line 3.*whole number/);
  await expect(run('mei;5')).rejects.toThrow(/line 3.*further up/);
  expect(await run('li;0', { dryRun: true })).toMatchObject({ added: null, totals: { points: 120 } });
  expect(await run('li;0')).toMatchObject({ rows: 2, added: 1 });
  expect(await run('li;0')).toMatchObject({ added: 0 });
  expect((await daybit.program('daily').status('mei')).balances).toEqual({ points: 120 });
});

test('balances take conditions and wrapped ids, and a second row is found however far down it is', async () => {
  const daybit = await memory();
  const file = 'user,points,closed\n7.0,5,0\n"=""08""",6,0\n9,7,1\n\\N,8,0';
  const summary = await daybit.transfer.importBalances(bytesOf(file), { where: 'closed=0', skipBadRows: true });
  expect(summary).toMatchObject({ added: 2, totals: { points: 11 }, badRows: [{ where: 'line 5' }] });
  expect((await daybit.program('daily').status('08')).balances).toEqual({ points: 6 });

  const many = Array.from({ length: 20_000 }, (_, user) => `u${user},1\n`).join('');
  const long = Readable.from([Buffer.from(`user,points\n${many}u0,1`)]);
  await expect(daybit.transfer.importBalances(long)).rejects.toThrow(/line 20002.*further up/);
});

test('a column "id" that never repeats is not taken for the user, but a header alone is an empty import', async () => {
  const daybit = await memory();
  const header = 'id,date,steps\n';
  await expect(daybit.transfer.importFile(bytesOf(`${header}1,2026-03-04,70\n2,2026-03-04,80`))).rejects.toThrow(
    /"id" may number the rows.*--user-column/,
  );
  expect(await daybit.transfer.importFile(bytesOf(header))).toMatchObject({ rows: 0, added: 0 });
});

test('a rare character in GBK names the user whom earlier releases imported', async () => {
  const file = Buffer.from('user,date\n\xcd\xf5\xfe\x9f,2026-03-04', 'latin1');
  expect(await daysFrom(file, { encoding: 'gbk' })).toEqual([
    `${new TextDecoder('gbk').decode(file.subarray(10, 14))} 03-04`,
  ]);
});
