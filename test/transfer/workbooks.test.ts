import { Readable } from 'node:stream';
import { readXlsx } from 'hucre/xlsx';
import { expect, onTestFinished, test, vi } from 'vitest';
import { limits } from '../../src/plumbing/limits.js';
import { workbookOf } from '../../src/transfer/write-workbook.js';
import { STYLES, workbook, workbookParts, zip } from '../support/workbook.js';
import { bytesOf, daysFrom, exportedBytes, memory } from './support.js';

const MARCH_4 = 46_085;
const SHEET = 'xl/worksheets/sheet1.xml';
const header = ['用户ID', '签到日期'];
const table = (user) => [header, [user, [MARCH_4, STYLES.date]]];

test('every way to store an id and a date is read', async () => {
  const rich = '<c t="inlineStr"><is><r><t>山</t></r><r><t>田&#127881;</t></r><rPh><t>ヤマダ</t></rPh></is></c>';
  const rows = [
    ['三月'],
    [],
    header,
    ['007', [MARCH_4 + 0.99999, STYLES.dateTime]],
    [
      [8, STYLES.zeros],
      [MARCH_4, STYLES.chineseDate],
    ],
    [[46_000, STYLES.daysLabel], MARCH_4],
    ['1700000000000000001', '2026/3/4'],
    [{ xml: rich }, { xml: '<c t="d"><v>2026-03-04T23:00:00Z</v></c>' }],
    [{ xml: '<x:c t="str"><x:f>A1</x:f><x:v>a_x005F_x0041_</x:v></x:c>' }, 1_772_582_400_000_000],
  ];
  expect(await daysFrom(workbook({ 签到: rows }))).toEqual(
    ['007', '008', '1700000000000000001', '46000', 'a_x0041_', '山田🎉'].map((user) => `${user} 03-04`),
  );
});

test('dates can count from 1904, and a time can have a cell of its own', async () => {
  const rows = [
    ['user', null, 'date', 'time'],
    ['u', null, [MARCH_4 - 1462, STYLES.date], [20 / 24, STYLES.time]],
  ];
  expect(await daysFrom(workbook({ a: rows }, { date1904: true }), { fromZone: 'UTC' })).toEqual(['u 03-05']);
});

test('in a workbook from 1904, a serial without a format counts from then, and an id stays as it is', async () => {
  const file = workbook({ a: [header, [44_000, MARCH_4 - 1462]] }, { date1904: true });
  expect(await daysFrom(file)).toEqual(['44000 03-04']);
});

test.each([34, 35, 52, 53, 55, 56])('the format %i is a date or a time, as its value shows', async (id) => {
  const rows = [
    ['user', 'date', 'time'],
    ['a', [MARCH_4, STYLES.date]],
    ['b', [MARCH_4, STYLES.date], [0.125, STYLES.date]],
  ];
  const parts = workbookParts({ a: rows });
  const file = zip({ ...parts, 'xl/styles.xml': parts['xl/styles.xml'].replaceAll('"14"', `"${id}"`) });
  expect(await daysFrom(file, { allRows: true }, { dayStart: '04:00' })).toEqual(['a 03-04', 'b 03-03']);
});

test('rows that a filter hides are left out, other hidden rows are read, and the summary counts both', async () => {
  const parts = workbookParts({ a: [...table('a'), table('b')[1]] });
  const hidden = parts[SHEET].replace('<row r="3"', '$& hidden="1"');
  const filtered = hidden.replace('<sheetData>', '<sheetPr filterMode="1"/>$&');
  const run = async (sheet, options) =>
    (await memory()).transfer.importFile(Readable.from([zip({ ...parts, [SHEET]: sheet })]), options);
  expect(await run(hidden)).toMatchObject({ rows: 2, understood: { hiddenRowsRead: '1' } });
  expect(await run(filtered)).toMatchObject({ rows: 1, leftOut: { filtered: 1 } });
  expect(await run(filtered, { allRows: true })).toMatchObject({ rows: 2 });
});

test.each(['#N/A', '#REF!', '#GETTING_DATA', '#WERT!'])('the error %s is no id, even in an export', async (error) => {
  const row = [{ xml: `<c t="e"><v>${error}</v></c>` }, '2026-03-04'];
  for (const names of [header, ['user', 'day', 'mark']])
    await expect(daysFrom(workbook({ a: [names, row] }))).rejects.toThrow(/row 2: the user id/);
});

test('the only sheet with data is taken, and among several one must be chosen', async () => {
  const others = { 说明: [['Read me'], ['Ask Mei']], empty: [], '.old': table('hidden') };
  expect(await daysFrom(workbook({ ...others, March: table('a') }))).toEqual(['a 03-04']);
  const two = workbook({ March: table('a'), April: table('b') });
  await expect(daysFrom(two)).rejects.toThrow(/--sheet: "March", "April"/);
  await expect(daysFrom(two, { sheet: 'May' })).rejects.toThrow(/no sheet "May"/);
  for (const sheet of ['April', '2']) expect(await daysFrom(two, { sheet })).toEqual(['b 03-04']);
});

test('days can head the columns of a sheet, and balances can come from one', async () => {
  const days = [MARCH_4, MARCH_4 + 1].map((day) => [day, STYLES.date]);
  const file = workbook({
    days: [
      ['姓名', ...days],
      ['梅', null, '√'],
      ['凯', { xml: '<c t="b"><v>1</v></c>' }],
    ],
    points: [
      ['user', 'points'],
      [42, 119.99999999999999],
    ],
  });
  expect(await daysFrom(file, { sheet: 'days' })).toEqual(['凯 03-04', '梅 03-05']);
  const summary = await (await memory()).transfer.importBalances(bytesOf(file), { sheet: 'points' });
  expect(summary).toMatchObject({ added: 1, totals: { points: 120 } });
});

const parts = workbookParts({ a: table('u') });

test.each([
  ['an id that was rounded', workbook({ a: table(1.7e18) }), /row 2.*ruined/],
  [
    'a rounded id under the header of an export',
    workbook({
      a: [
        ['user', 'day', 'mark'],
        [1.7e18, '2026-03-04'],
      ],
    }),
    /ruined/,
  ],
  ['an error for an id', workbook({ a: table({ xml: '<c t="e"><v>#REF!</v></c>' }) }), /row 2.*#REF!/],
  [
    'attendance in formulas that were never worked out',
    workbook({
      a: [
        ['user', 'date', 'done'],
        ['u', '2026-03-04', { xml: '<c><f>1=2</f><v/></c>' }],
      ],
    }),
    /"done".*formulas without a saved value/,
  ],
  [
    'days in formulas that were never worked out',
    workbook({
      a: [
        ['user', '2026-03-04', { xml: '<c><f>B1+1</f></c>' }],
        ['u', 1, 1],
      ],
    }),
    /header of days has formulas without a saved value/,
  ],
  ['too much in all', zip(parts, { [SHEET]: limits.workbookBytes }), /limit of 1024 MiB/],
  ['too many texts', zip(parts, { 'xl/sharedStrings.xml': limits.workbookTextBytes + 1 }), /limit of 256 MiB/],
  ['a part that is larger than it says', zip(parts, { [SHEET]: 20 }), /damaged.*too many bytes/],
  ['a sheet that is cut short', zip({ ...parts, [SHEET]: parts[SHEET].slice(0, -30) }), /damaged/],
  ['a cell without end', workbook({ a: table('x'.repeat(2 ** 20 + 1)) }), /1 MiB/],
  ['no workbook inside', zip({ 'days.csv': 'user,date' }), /ZIP archive of another kind/],
])('a workbook with %s is refused', async (_, file, message) => {
  await expect(daysFrom(file)).rejects.toThrow(message);
});

test('an exported workbook has ids as text, amounts as numbers, and no formula', async () => {
  const daybit = await memory();
  await daybit.program('daily').grant('1700000000000000001', { gems: 7 }, { note: '=1+1' });
  const [sheet] = (await readXlsx(await exportedBytes(daybit, 'ledger', { format: 'xlsx' }))).sheets;
  expect([0, 6, 8].map((column) => sheet.rows[1][column])).toEqual(['1700000000000000001', 7, '=1+1']);
  expect([...(sheet.cells?.values() ?? [])].filter(({ formula }) => formula)).toEqual([]);
});

test('more rows than a sheet holds are refused', async () => {
  const limit = vi.spyOn(limits, 'sheetRows', 'get').mockReturnValue(2);
  onTestFinished(() => limit.mockRestore());
  const write = (count) => Readable.from(workbookOf('days', new Array(count).fill(['a']))).toArray();
  await write(2);
  await expect(write(3)).rejects.toThrow(/holds 2 rows.*CSV/);
});
