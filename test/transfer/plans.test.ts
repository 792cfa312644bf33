// What an import decides by itself, what it asks, and that each answer keeps the rows that it promises.
import { join } from 'node:path';
import { Readable } from 'node:stream';
import Sqlite from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { temporaryFolder } from '../support/storage.js';
import { daysIn, memory } from './support.js';

const lines = (...rows) => rows.join('\n');
const jsonLines = (rows) => lines(...rows.map((row) => JSON.stringify(row)));
const many = (count, rowOf) => Array.from({ length: count }, (_, index) => rowOf(index));

/** `input` is a file, or `{ sql }`, which makes the table t. The days come as "user DD", with the month unless it is March. */
async function run(input, { timeZone = 'UTC', dayStart, ...options } = {}) {
  const daybit = await memory({ timeZone });
  if (dayStart) await daybit.programs.put('daily', { dayStart });
  const from = input.sql && join(temporaryFolder(), 'old.db');
  if (from) new Sqlite(from).exec(input.sql).close();
  const summary = await (from
    ? daybit.transfer.importSql({ from, table: 't', layout: 'check-in', ...options })
    : daybit.transfer.importFile(Readable.from([Buffer.from(input)]), options));
  return { ...summary, days: (await daysIn(daybit)).map((day) => day.replace(/ 2026-(03-)?/, ' ')).join() };
}

const table = (columns, ...rows) => ({
  sql: `CREATE TABLE t (${columns}); INSERT INTO t VALUES (${rows.join('), (')})`,
});
const early = { dayStart: '04:00' };
const newYork = { timeZone: 'America/New_York' };
const midnights = many(1500, () => 'a,2026-03-02 00:00:00');

// biome-ignore format: a table
describe.each([
  ['zones', 'user,at,timezone\na,2026-03-01T17:30Z,Asia/Shanghai\nb,2026-03-02T02:30Z,America/Sao_Paulo\nc,2026-03-01T17:30Z,', {}, 'a 02,b 01,c 01'],
  ['offsets as zones', 'user,at,时区\na,1772386200,UTC+8\nb,1772386200,-5\nc,1772386200,(GMT+09:00) Asia/Tokyo', {}, 'a 02,b 01,c 02'],
  ['local times beside zones', 'user,at,tz\na,2026-03-01 23:30,Asia/Shanghai', newYork, 'a 01'],
  ["a server's times beside zones", 'user,date,time,tz\na,2026-03-01,17:30,Asia/Shanghai', { fromZone: 'UTC' }, 'a 02'],
  ['zones that are turned off', 'user,at,tz\na,2026-03-01T17:30Z,Asia/Shanghai', { zoneColumn: 'none' }, 'a 01'],
  ['zones in SQL', table('user_id, at, timezone', "'a', 1772386200, 'Asia/Shanghai'"), { dateColumn: 'at' }, 'a 02'],
  ['midnights', 'user,date\na,2026-03-01 00:00:00\nb,2026-03-02 00:00:00', early, 'a 01,b 02'],
  ['midnights of a spreadsheet', 'user,date\na,3/1/2026 12:00 AM\nb,3/14/2026 0:00', early, 'a 01,b 14'],
  ['midnights in JSON', '[{"user":"a","date":"2026-03-01T00:00:00.000Z"}]', newYork, 'a 01'],
  ['midnights in Unix time', 'user,date\na,1772323200', newYork, 'a 01'],
  ['local midnights in UTC', 'user,date\na,2026-03-01T05:00Z\na,2026-03-20T04:00Z', { ...newYork, ...early }, 'a 01,a 20'],
  ['midnights in SQL', table('user_id, day', "'a', '2026-03-01 00:00:00'"), early, 'a 01'],
  ['an instant far below midnights', lines('user,date', ...midnights, 'b,2026-03-02 09:00:00'), early, 'a 01,b 02'],
  ['midnights beside times', 'user,date,time\na,2026-03-02 00:00:00,\nb,2026-03-02 00:00:00,03:00', early, 'a 02,b 01'],
  ['a weekday that fits two orders', lines('user,date', ...many(31, (day) => `a,26-03-${`${day + 1}`.padStart(2, '0')} 星期${'日一二三四五六'[day % 7]}`)), {}, many(31, (day) => `a ${`${day + 1}`.padStart(2, '0')}`).join()],
  ['a 0 that is no amount of the act', 'user,date,late_minutes,points\na,2026-03-01,0,0\na,2026-03-02,20,5', {}, 'a 01,a 02'],
])('%s', (_, input, options, days) => {
  test('are read without a question', async () => expect((await run(input, options)).days).toBe(days));
});

const punches = lines(
  '姓名,工号,考勤日期,打卡时间,打卡结果',
  '甲,a,26-03-02 星期一,2026-03-02 09:20,迟到',
  '甲,a,26-03-03 星期二,,缺卡',
  '乙,b,26-03-02 星期一,2026-03-02 08:40,外勤',
  '乙,b,26-03-03 星期二,2026-03-03 08:41,正常',
);
const rides =
  'Activity ID,Activity Date,Commute,From Upload\n11,2026-03-01,false,1\n12,2026-03-02,true,1\n13,2026-03-03,false,0';
const lateKey = [
  ...many(9000, () => ({ user: 'a', date: '2026-03-01' })),
  { user: 'b', date: '2026-03-02', deleted: true },
];
const lateMinutes = many(300, (index) => `a,2026-03-01,迟到${index + 1}分钟`);

// biome-ignore format: a table
describe.each([
  ['no minutes', 'user,date,minutes\na,2026-03-01,25\na,2026-03-02,0', {}, 'where', { where: ['minutes!=0'] }, 'a 01'],
  ['no minutes, with an exponent', 'user,date,minutes\na,2026-03-01,2.5E+01\na,2026-03-02,0.0E+00', {}, 'where', { where: ['minutes!=0.0E+00'] }, 'a 01'],
  ['no duration', 'user,date,学习时长(分钟)\na,2026-03-01,25\na,2026-03-02,0分钟', {}, 'where', { where: ['学习时长(分钟)!=0分钟'] }, 'a 01'],
  ['punches', punches, {}, 'dateColumn,where,where', { dateColumn: '考勤日期', where: ['打卡结果!=缺卡'] }, 'a 02,b 02,b 03'],
  ['rides', rides, { user: 'a' }, 'where,where', { allRows: true }, 'a 01,a 02,a 03'],
  ['rides of nobody', rides, {}, 'userColumn,where,where', { user: 'ID', allRows: true }, 'ID 01,ID 02,ID 03'],
  ['everything at once', 'Name,date,上班时间,下班时间,status,deleted\na,3/1/26,09:00,18:00,Present,0\na,3/2/26,09:00,18:00,Absent,0\nb,3/3/26,09:00,18:00,Late,1\nb,never,,,Late,0', early, 'userColumn,timeColumn,dateOrder,where,where,skipBadRows', { userColumn: 'Name', timeColumn: '上班时间', dateOrder: 'mdy', where: ['status!=Absent', 'deleted=0'], skipBadRows: true }, 'a 01'],
  ['days first', 'user,date\na,1/3/2026\na,2/3/2026\na,9/3/2026', {}, 'dateOrder', { dateOrder: 'dmy' }, 'a 01,a 02,a 09'],
  ['an order shown by an absence', 'user,date,status\na,1/3/2026,Present\na,13/3/2026,Absent', {}, 'where', { where: ['status=Present'], dateOrder: 'dmy' }, 'a 01'],
  ['a doubt that another hides', 'user,date,status,note\na,2026-03-01,Present,\na,2026-03-02,Absent,had flu\na,2026-03-03,Present,absent', {}, 'where', { where: ['status=Present', 'note!=absent'] }, 'a 01'],
  ['a rare 1', lines('user,date,status', ...many(20, () => 'a,2026-03-01,0'), 'a,2026-03-02,1'), {}, 'where', { allRows: true }, 'a 01,a 02'],
  ['too many values to name', lines('user,date,考勤结果', ...lateMinutes, 'a,2026-03-02,"正常\n缺卡"'), {}, 'where', { where: ['考勤结果!=正常 缺卡'] }, 'a 01'],
  ['a name that a condition cannot have', 'user,date,a=b\na,2026-03-01,Present\na,2026-03-02,Absent', {}, 'where', { where: ['3=Present'] }, 'a 01'],
  ['an abbreviation', 'user,at\na,Sun Mar 01 08:00:00 CST 2026', { timeZone: 'Asia/Shanghai' }, 'fromZone', { fromZone: 'Asia/Shanghai' }, 'a 01'],
  ['a late key in JSON Lines', jsonLines(lateKey), {}, 'where', { where: ['deleted='] }, 'a 01'],
  ['a late key in a JSON array', JSON.stringify(lateKey), {}, 'where', { where: ['deleted='] }, 'a 01'],
  ['absences in SQL', table('user_id, day, status, deleted', "'a', '2026-03-01', 'Present', 0", "'a', '2026-03-02', 'Absent', 0", "'a', '2026-03-03', 'Present', 1"), { dateColumn: 'day' }, 'where,where', { where: ['status=Present', 'deleted=0'] }, 'a 01'],
  ['unnamed columns in SQL', table('who, at, kind', "'a', '2026-03-01 09:00', 'Office'", "'a', '2026-03-02 09:00', 'Absent'"), {}, 'userColumn,fromZone,where', { userColumn: 'who', fromZone: 'UTC', where: ['kind=Office'] }, 'a 01'],
  ['a deleted month in SQL', table('user_id, month, bit_log, deleted', "'a', 202603, 5, 0", "'b', 202603, 1, 1"), { layout: 'user-month', bitOrder: 'lowest' }, 'where', { where: ['deleted=0'] }, 'a 01,a 03'],
])('%s', (_, input, options, asked, first, days) => {
  test('is refused once, and each answer keeps the rows that it promises', async () => {
    const { code, questions, answers } = await run(input, options).catch((error) => error);
    expect([code, questions.map(({ option }) => option).join()]).toEqual(['invalid_input', asked]);
    expect(answers[0].options).toEqual(first);
    if (asked.includes('where')) expect(answers.some(({ options }) => options.allRows && !options.where)).toBe(true);
    for (const answer of answers) {
      const result = await run(input, { ...options, ...answer.options });
      expect(result).toMatchObject({ rows: answer.rows, ...(answer === answers[0] && { days }) });
    }
  });
});

test("a refusal has a column's values with their counts, and ends with the answers", async () => {
  const file = lines('user,date,status', ...many(2000, () => 'a,2026-03-01,Late'), 'a,2026-03-02,Absent');
  await expect(run(file)).rejects.toThrow(
    /"Late" \(2000\), "Absent" \(1\).*--where status=Late +\(keeps 2000 rows\)\s+--all-rows +\(keeps 2001 rows\)$/s,
  );
});

test('a condition on a key that never comes is refused', async () => {
  await expect(run(jsonLines(lateKey), { where: 'delted!=true' })).rejects.toThrow(/"deleted" seems/);
  await expect(run(jsonLines(lateKey.slice(0, 2)), { where: 'deleted!=true' })).rejects.toThrow(/no column "deleted"/);
});

test('a dry run shows the first rows as they were read, and counts the others by their reason', async () => {
  const rows = [
    'a,1/3/2026,x,5',
    'b,13/3/2026,x,5',
    'user,date,team,points',
    'c,never,x,0',
    'd,2/3/2026,y,0',
    '合计,,,10',
  ];
  const options = { dryRun: true, skipBadRows: true, where: 'team!=y' };
  const { preview, leftOut } = await run(lines('user,date,team,points', ...rows), options);
  expect(leftOut).toEqual({ repeatedHeaders: 1, bad: 1, where: 1, totals: 1 });
  expect(preview).toEqual([
    { where: 'line 2', user: 'a', day: '2026-03-01', written: '1/3/2026' },
    { where: 'line 3', user: 'b', day: '2026-03-13', written: '13/3/2026' },
  ]);
});
