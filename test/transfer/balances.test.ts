// How a file of balances is read. test/contract/imported-lots.test.ts has what becomes of it.
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { workbook } from '../support/workbook.js';
import { bytesOf, memory } from './support.js';

const now = () => new Date('2026-03-04T12:00:00Z');
async function read(file, options = {}, rules = null) {
  const daybit = await memory({ now, timeZone: 'UTC' });
  if (rules) await daybit.programs.put('daily', rules);
  return daybit.transfer.importBalances(bytesOf(file), { dryRun: true, ...options });
}
const refusal = (...args) => read(...args).then(expect.unreachable, (error) => error);
const withAmounts = (delimiter, cells) =>
  [`user${delimiter}points`, ...cells.map((cell, index) => `u${index}${delimiter}"${cell}"`)].join('\n');
const withDays = (cells, name = 'expires_at') =>
  [`user,points,${name}`, ...cells.map((cell, index) => `u${index},5,${cell}`)].join('\n');
const lastDays = async (...args) => (await read(...args)).preview.map(({ lastDay }) => lastDay);

test.each([
  [',', ['1,250', '40'], [1250, 40]],
  ['\t', ['1,255', '2,000'], [1255, 2000]],
  [',', ['1,250.00', '12,34,567'], [1250, 1234567]],
  [';', ['1.250', '2.000', '40'], [1250, 2000, 40]],
  [';', ['1,250', '40'], [1250, 40]],
  [';', ['1.000', '2.500.000'], [1000, 2500000]],
  [';', ['1.000', '7,00'], [1000, 7]],
  [';', ['1 250', '1\u00a0250,00', '1\u202f250', '1’250', "1'250"], [1250, 1250, 1250, 1250, 1250]],
  [',', ['１２５０', '1250.000', '5.000'], [1250, 1250, 5]],
])('between %j, the amounts %j are read', async (delimiter, cells, amounts) => {
  expect((await read(withAmounts(delimiter, cells))).preview.map(({ amount }) => amount)).toEqual(amounts);
});

test.each([
  [',', ['1.250', '40'], /line 2.*1.25 with --decimal-mark point, or 1250 with --decimal-mark comma/],
  [';', ['1,255', '40'], /--decimal-mark/],
  [';', ['1,250', '2,500'], /--decimal-mark/],
  [',', ['1,250', '1.000'], /--decimal-mark/],
  ['\t', ['1,250', '12,5'], /2 rows are bad/],
  [',', ['1,25,0'], /not a whole number/],
  [',', ['0,250'], /not a whole number/],
  [',', ['-5'], /not a whole number/],
  [',', ['1,000,000,001'], /not a whole number/],
])('between %j, the amounts %j are refused', async (delimiter, cells, message) => {
  expect((await refusal(withAmounts(delimiter, cells))).message).toMatch(message);
});

test('an amount whose comma splits it is a bad row', async () => {
  expect((await refusal('user,points\nmei,1,250\nkai,4')).message).toMatch(/line 2.*cut short/);
});

test('last days are dates, or instants on the clock of the program', async () => {
  const shanghai = { timeZone: 'Asia/Shanghai', dayStart: '04:00' };
  const instants = ['2099-06-30T21:00:00Z', '2099-06-30 23:59:59', '2099-07-01 03:00', 'NULL', '9999-12-31'];
  expect(await lastDays(withDays(instants), {}, shanghai)).toEqual([
    '2099-07-01',
    '2099-06-30',
    '2099-06-30',
    undefined,
    undefined,
  ]);
  expect(await lastDays(withDays(['2099-06-30 00:00:00'], '有效期至'), {}, shanghai)).toEqual(['2099-06-30']);
  expect(await lastDays(withDays(['6/7/2099', '30/6/2099'], 'Valid until'))).toEqual(['2099-07-06', '2099-06-30']);
  const sheet = [
    ['用户ID', '积分', '到期时间'],
    ['mei', 1250, 72866],
  ];
  expect(await lastDays(workbook({ sheet }))).toEqual(['2099-06-30']);
  expect(await lastDays(workbook({ sheet }, { date1904: true }))).toEqual(['2103-07-02']);
});

test.each([
  ['a past day', withDays(['2026-03-03']), /line 2.*is past/],
  ['no date', withDays(['soon']), /"soon" is not a date/],
  ["a spreadsheet's error", withDays(['#N/A']), /"#N\/A" is not a date/],
  ['a year that may be first or last', withDays(['30/06/27']), /2027-06-30 with --date-order dmy, or 2030-06-27/],
  ['never, where points expire', withDays(['永久']), /means never/],
  ['an unknown name', withDays(['2099-06-30'], 'bis'), /"bis" may say when/],
  ['a count of days', withDays(['30'], 'expires_in_days'), /--last-day-column/],
  ['a part that expires', 'user,points,expiring_points,expiry\nmei,9,2,2099-06-30', /"expiry" and "expiring_points"/],
  ['freezes', 'user,asset,amount,expires\nmei,freezes,1,2099-06-30', /freezes never expire/],
])('last days are refused for %s', async (_, file, message) => {
  expect((await refusal(file, {}, { assets: { points: { expires: { days: 9 } } } })).message).toMatch(message);
});

test('the dates of other things are no last days', async () => {
  const file = 'user,points,expired_points,vip_expires_at,updated_at\nmei,5,2,2099-06-30,2026-03-04';
  expect(await lastDays(file)).toEqual([undefined]);
  expect(await lastDays(file, { lastDayColumn: 'vip_expires_at' })).toEqual(['2099-06-30']);
  expect(await lastDays(withDays(['2099-06-30']), { lastDayColumn: 'none' })).toEqual([undefined]);
});

test('all doubts come at once, and each answer keeps the rows that it says', async () => {
  const file = 'user;points;bis\nmei;1.000;6/7/2099\nmei;2.000;6/7/2099\nkai;3.000;';
  const { questions, answers } = await refusal(file);
  expect(questions.map(({ option }) => option)).toEqual(['lastDayColumn', 'decimalMark', 'dateOrder', 'addUp']);
  const summaries = await Promise.all(answers.map(({ options }) => read(file, options)));
  expect(summaries.map(({ rows }) => rows)).toEqual(answers.map(({ rows }) => rows));
  expect(summaries.map(({ totals }) => totals.points)).toEqual([6, 6000, 6, 4]);
  expect(answers.at(-1).options).toEqual({ lastDayColumn: 'none', decimalMark: 'point', skipBadRows: true });
});

test('a bad row takes its whole balance with it, a past one only itself, and all are counted', async () => {
  const file = `user,points,expires,closed
mei,5,2099-01-01,0
kai,7,2020-01-01,0
mei,x,2099-01-02,0
kai,"1,000",2099-01-01,0
ana,9,,1
合计,1021,,0`;
  expect(await read(file, { skipBadRows: true, where: 'closed=0' })).toMatchObject({
    rows: 1,
    totals: { points: 1000 },
    leftOut: { bad: 3, where: 1, totals: 1 },
    badRows: [{ where: 'line 3' }, { where: 'line 4' }, { where: 'user "mei"' }],
  });
});

const wallets = (name) => `user,${name},amount,expires_at\nmei,points,5,2099-01-01\nmei,gems,7,2099-01-02`;

test.each([
  ['currency', wallets('currency')],
  ['type', wallets('type')],
  ['积分类型', wallets('积分类型')],
  ['currency', 'user,currency,amount\nmei,points,5\nkai,gems,7'],
  ['type', 'user,type,amount\nmei,points,5\nkai,gems,7'],
  ['type', 'user,type,points\nmei,points,5\nmei,gems,7', { addUp: true }],
])('a column %j that may have the assets is asked about', async (name, file, options = {}) => {
  const { questions, answers } = await refusal(file, options);
  expect(questions.map(({ option }) => option)).toEqual(['assetColumn']);
  expect(answers).toEqual([name, 'none'].map((assetColumn) => ({ options: { assetColumn }, rows: 2 })));
  expect((await read(file, { ...options, assetColumn: name })).totals).toEqual({ points: 5, gems: 7 });
  expect((await read(file, { ...options, assetColumn: 'none' })).totals).toEqual({ points: 12 });
});

test.each([
  ['user,type,amount\nmei,vip,5\nkai,new,7', {}, { points: 12 }],
  ['user,currency,points\nmei,USD,5\nkai,EUR,7', {}, { points: 12 }],
  ['user,total_assets,balance\nmei,1,5\nkai,2,7', {}, { points: 12 }],
  [wallets('currency'), { asset: 'gems', where: 'currency=gems' }, { gems: 7 }],
])('%j leaves no doubt about its asset', async (file, options, totals) => {
  expect((await read(file, options)).totals).toEqual(totals);
});

test('a balance that had been opened is compared once, also among many new ones', async () => {
  const daybit = await memory();
  const run = (rows) => daybit.transfer.importBalances(Readable.from([Buffer.from(`user,points\n${rows.join('\n')}`)]));
  await run(['u3,9', 'u700,9']);
  const rows = Array.from({ length: 1200 }, (_, user) => `u${user},5`);
  for (const added of [1198, 0])
    expect(await run(rows)).toMatchObject({ added, differing: 2, differences: [{ user: 'u3' }, { user: 'u700' }] });
});
