// Tables with a column for each day of a month, and rows and columns of totals.
import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { workbook } from '../support/workbook.js';
import { daysFrom, memory } from './support.js';

const streamOf = (file) => Readable.from([Buffer.from(file)]);
const summaryOf = async (file, options) => (await memory()).transfer.importFile(streamOf(file), options);

describe('days without a year', () => {
  // 1 March 2026 is a Sunday.
  const under = (top) => `${top}\na,√,,√`;

  test.each([
    '2026年3月签到表\n学号,1,2,3',
    '2026 年 03 月\n姓名,01,02,03',
    'Attendance for March 2026\nName,1st,2nd,3rd',
    '月份,2026-03\n制表日期,2026-04-01\n工号,1日,2日,3日',
    '考勤202603\n工号,"1\n周日","2\n周一",3(二)',
    '统计日期:2026/03/01 ~ 03/31 报表生成时间:2026-04-01 09:00\n工号,日,2,3',
    '2026年3月1日至31日\n工号,3月1日,3月2日,3月3日',
    'Period,3/1/2026,3/31/2026\nuser,3/1,3/2,3/3',
    '01.03.2026 - 31.03.2026\nuser,1/3,2/3,3/3',
    'Mar 1 2026 to Mar 31 2026\nuser,1-Mar,2-Mar,3-Mar',
    '20260301-20260331\n工号,打卡结果,,\n,1,2,3\n,日,一,二',
    'March 2026\n,1,2,3\nName,Sun,Mon,Tue',
  ])('%j gives the month', async (top) => {
    expect(await daysFrom(under(top))).toEqual(['a 03-01', 'a 03-03']);
  });

  test("a sheet's name gives the month, unless the title has another", async () => {
    const rows = [
      ['工号', 1, 2, 3],
      ['a', null, '√'],
    ];
    expect(await daysFrom(workbook({ '2026年3月': rows }))).toEqual(['a 03-02']);
    const stale = workbook({ '2026年3月': [['2026年2月'], ...rows] });
    await expect(daysFrom(stale)).rejects.toThrow(/--month/);
    expect(await daysFrom(stale, { month: '2026-03' })).toEqual(['a 03-02']);
  });

  test.each([
    ['2026-02-27 至 2026-03-01\n工号,27,28,1', {}, ['a 02-27', 'a 03-01']],
    ['2026-02-28 至 2026-03-02\n工号,六,日,2', {}, ['a 02-28', 'a 03-02']],
    ['2026-01-01 至 2026-01-03\n工号,元旦,2,六', {}, ['a 01-01', 'a 01-03']],
    ['工号,12/30,12/31,1/1', { month: '2025-12' }, ['a 2025-12-30', 'a 01-01']],
    ['工号,28,29,1', { month: '2026-02' }, ['a 02-28', 'a 03-01']],
  ])('%j runs through the calendar', async (top, options, days) => {
    expect(await daysFrom(under(top), options)).toEqual(days);
  });

  test.each([
    '工号,1,2,3',
    '制表日期:2026年4月1日\n工号,1,2,3',
    '2026年3月\n工号,30,31,1',
    '2026年4月\n工号,日,2,3',
    '2026年4月\n工号,1,2,3\n,日,一,二',
    '2026年4月\n工号,3/1,3/2,3/3',
  ])('%j asks for --month', async (top) => {
    await expect(daysFrom(under(top))).rejects.toMatchObject({
      code: 'invalid_input',
      questions: [{ option: 'month' }],
    });
  });

  test.each([
    [under('工号,日,2,3'), /fits their numbers and weekdays/],
    [under('工号,29,30,31'), /"2026-04-31" is not a real date/],
    [under(`${under('工号,1,2,3')}\n2026年5月\n工号,1,2,3`), /another month may start at line 4/],
    ['工号,月份,1,2,3\na,4,√,,\na,5,,√,', /another month may start at line 3/],
    ['user,date\na,2026-04-01', /--month need a header/],
  ])('%j is refused for April', async (file, message) => {
    await expect(daysFrom(file, { month: '2026-04' })).rejects.toThrow(message);
  });

  test.each([
    'March 2026\nuser,date,1,2,3\na,2026-03-04,1,1,1',
    'March 2026\nuser,date,x,y,z\na,20260304,1,2,3',
    'March 2026\nuser,2026-03-04,x,y,z\na,1,2,3,4',
  ])('the numbers in %j are no days', async (file) => {
    expect(await daysFrom(file)).toEqual(['a 03-04']);
  });

  test('a day with a punch is a check-in, whatever else its cell says', async () => {
    const came = [
      '上班迟到20分钟',
      '下班早退1小时5分钟',
      '上班外勤',
      '上班缺卡,下班早退5分钟',
      '缺卡(-),正常(18:02)',
      '休息并打卡',
    ];
    const away = ['休息', '请假', '旷工', '上班缺卡\n下班缺卡', '正常（休息）', '休息(-),休息(-)'];
    const rows = [...came, ...away].map((cell, user) => `${user},"${cell}",,`);
    const days = await daysFrom(['工号,1,2,3', ...rows].join('\n'), { month: '2026-03' });
    expect(days).toEqual(came.map((_, user) => `${user} 03-01`));
  });
});

describe('totals', () => {
  const rows = 'user,date,points\na,2026-03-04,10\nb,2026-03-05,1000';

  test.each([
    `${rows}\nTotal,2026-03-05,"1,010"`,
    `${rows}\n合计,2026-03-05,`,
    `${rows}\nTotal,,7`,
    `${rows}\n,Total:,1010`,
    rows.replace('\n', '\nTotal,2026-03-05,1010\n'),
    rows.replace('\nb', '\n小计,2026-03-04,10\nb'),
    'user,2026-03-04,2026-03-05\na,✓,\nb,,✓\nTotal,1,1',
    '姓名,工号,2026-03-04,2026-03-05\n甲,a,1,0\n乙,b,0,1\n合计,2人,1,1',
    '工号,2026-03-04,2026-03-05\na,1,0\nb,0,1\n合\u3000计 ,1,1',
    'date,a,b\n2026-03-04,1,0\n2026-03-05,0,1\nTotal,1,1',
  ])('%j has a row of totals', async (file) => {
    expect(await daysFrom(file)).toEqual(['a 03-04', 'b 03-05']);
    expect(await summaryOf(file)).toMatchObject({ skipped: 0, leftOut: { totals: 1 } });
  });

  test('an unreadable date does not make the row of totals a bad one', async () => {
    const summary = await summaryOf(`${rows}\nc,soon,1\nTotal,,7`, { skipBadRows: true });
    expect(summary).toMatchObject({ rows: 2, leftOut: { bad: 1, totals: 1 } });
  });

  test.each(['合计', 'Grand total'])('the summary names a last %s, who could be a user', async (user) => {
    const summary = await summaryOf(`user,date\na,2026-03-04\n${user},2026-03-05`);
    expect(summary).toMatchObject({ rows: 1, leftOut: { totals: 1 }, understood: { totalNotUser: user } });
  });

  test('a row of totals is found far down', async () => {
    const file = `user,date,points\n${'a,2026-03-04,2\n'.repeat(1500)}Total,2026-03-04,3000`;
    expect(await summaryOf(file)).toMatchObject({ users: 1, leftOut: { totals: 1 } });
  });

  test.each([
    ['Total', `${rows}\nTotal,2026-03-06,10`],
    ['合计', rows.replace('\nb', '\n合计,2026-03-05,10\n合计,2026-03-06,10\nb')],
    ['Sum', 'user,2026-03-05,2026-03-06\na,✓,\nSum,,✓'],
  ])('a user called %s is kept, and the summary names them', async (user, file) => {
    expect(await daysFrom(file)).toContain(`${user} 03-06`);
    expect((await summaryOf(file)).understood.userNotTotal).toBe(user);
  });

  test('--where insists on a user, and an export has no totals', async () => {
    expect(await daysFrom(`${rows}\n合计,2026-03-06,1010`, { where: 'user=合计' })).toEqual(['合计 03-06']);
    expect(await daysFrom('user,day,mark\na,2026-03-04,checked\n合计,2026-03-04,checked')).toHaveLength(2);
  });

  test('a column of totals is left out, unless it has ticks', async () => {
    const { users, understood } = await summaryOf('date,a,Sum,Total\n2026-03-04,✓,✓,2');
    expect([users, understood.totalColumnsLeftOut]).toEqual([2, 'Total']);
  });

  test('balances leave out their sum', async () => {
    const run = async (last) => (await memory()).transfer.importBalances(streamOf(`user,points\na,30\nb,12\n${last}`));
    expect(await run('Total,42')).toMatchObject({ totals: { points: 42 }, leftOut: { totals: 1 } });
    expect(await run('Total,8')).toMatchObject({ rows: 3, totals: { points: 50 } });
  });
});
