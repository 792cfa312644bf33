// Which cells of a file are check-ins, and whose.
import { describe, expect, test } from 'vitest';
import { bytesOf, daysFrom, memory } from './support.js';

/** The user u on 4 and 5 March, with one more column. */
const withColumn = (name, first, second) => `user,date,${name}\nu,2026-03-04,${first}\nu,2026-03-05,${second}`;
const both = ['u 03-04', 'u 03-05'];

describe('absences', () => {
  test.each([
    ['status', 'Attended', 'No-show'],
    ['状态', '已签到', '未签到'],
    ['上班1打卡结果', '正常', '缺卡'],
    ['morning', 'present', 'Excused'],
    ['上班1打卡结果', '正常', ''],
    ['morning', 'Office', 'Absent'],
    ['备注', '', '缺勤'],
    ['is_sign', '1', '0'],
    ['checked_in', 't', 'f'],
    ['是否签到', '是', '否'],
    ['present', '✓', ''],
    ['result', 'SUCCESS', 'FAILED'],
    ['status', 'P', 'A'],
    ['attendance_type', 'P', 'A'],
    ['is_deleted', '0', '1'],
    ['deleted_at', '', '2026-03-06 10:00'],
    ['status', 'Present', 'Unexcused Absence'],
    ['考勤结果', '迟到', '上班缺卡;下班缺卡'],
    ['是否签到（是/否）', '是', '否'],
    ['旷工天数', '', '1'],
    ['is_sign', '0x01', '0x00'],
  ])('%s with %j and %j is refused until --where chooses', async (name, first, second) => {
    const file = withColumn(name, first, second);
    await expect(daysFrom(file, { skipBadRows: true })).rejects.toThrow(new RegExp(`--where '?${name}=${first}`));
    expect(await daysFrom(file, { where: `${name}=${first}` })).toEqual(['u 03-04']);
    expect(await daysFrom(file, { where: [`${name}!=${second}`] })).toEqual(['u 03-04']);
    expect(await daysFrom(file, { where: [`${name}=${first}`, `${name}=${second}`] })).toEqual(both);
  });

  test.each([
    ['status', '0', '0'],
    ['status', 'present', 'late'],
    ['status', '1', '2'],
    ['is_make_up', '1', '0'],
    ['是否补签', '是', '否'],
    ['gender', '0', '1'],
    ['reward_status', '1', '0'],
    ['points', '5', '0'],
    ['state', 'NY', 'N'],
    ['note', 'felt good', 'absent'],
  ])('%s with %j and %j is no reason to refuse', async (...column) => {
    expect(await daysFrom(withColumn(...column))).toEqual(both);
  });

  test('among times of day, the suggested --where leaves the absences out, however many times come first', async () => {
    const file = `${withColumn('check_in', '09:00', '')}\nu,2026-03-06,Absent`;
    await expect(daysFrom(file)).rejects.toThrow("--where 'check_in!=' --where 'check_in!=Absent'.");
    expect(await daysFrom(file, { where: ['check_in!=', 'check_in!=Absent'] })).toEqual(['u 03-04']);
    await expect(daysFrom(withColumn('Clock In Time', '09:00', ''))).rejects.toThrow("--where 'Clock In Time!='");
    const times = Array.from(
      { length: 100 },
      (_, index) => `u,2026-03-04,09:0${index % 10}:0${Math.floor(index / 10)}`,
    );
    await expect(daysFrom(['user,date,morning', ...times, 'u,2026-03-05,Absent'].join('\n'))).rejects.toThrow(
      "--where 'morning!=Absent'",
    );
  });

  test('an absence is found far down, and in JSON', async () => {
    const long = `user,date,signed\n${'u,2026-03-04,1\n'.repeat(30_000)}u,2026-03-05,0`;
    await expect(daysFrom(long)).rejects.toThrow(/"0" at line 30002/);
    const json = JSON.stringify([true, false].map((done) => ({ user: 'u', date: '2026-03-04', done })));
    await expect(daysFrom(json)).rejects.toThrow(/"false" at item 2.*--where done=true/);
  });

  test('a condition takes other spellings of its value, and the summary lists what it left out', async () => {
    const file = `${withColumn('status', 'PRESENT.', 'Ｐｒｅｓｅｎｔ')}\nu,2026-03-06,Presnt\nu,2026-03-07,Absent`;
    const summary = await (await memory()).transfer.importFile(bytesOf(file), { where: 'status=Present' });
    expect(summary).toMatchObject({ added: 2, understood: { rowsLeftOut: '2', valuesLeftOut: '"Presnt", "Absent"' } });
  });

  test('a misspelt condition imports nothing', async () => {
    const file = withColumn('status', 'Present', 'Absent');
    await expect(daysFrom(file, { where: 'status!=Absnet' })).rejects.toThrow(/not check-ins/);
    await expect(daysFrom(file, { where: 'status=Presnet' })).rejects.toThrow(/no row meets/);
    await expect(daysFrom(file, { where: 'state=Present' })).rejects.toThrow(/no column "state"/);
    await expect(daysFrom(file, { where: 'status' })).rejects.toThrow(/COLUMN=VALUE/);
  });
});

describe('the date and the time', () => {
  test.each([
    'user,registered_at,sign_date\nu,2025-01-01,46085',
    'user,date,updated_at\nu,2026-03-04,Thu Mar 05 08:00:00 UTC 2026',
    'user,day,created_at\nu,Wednesday,2026-03-04',
    'user,day,created_at\nu,Day 7,2026-03-04',
    'user,full_date,date\nu,2026-03-04,March 4',
    'user,days,time,created_at\nu,3,46000,2026-03-04',
    'user,phone,order_no,visit\nu,1380013800,177258240,2026-03-04',
    'user,created_at,stay_time\nu,2026-03-04,12 min',
    'user,date,time\nu,2026-03-04,late evening',
    'user,date,time\nu,2026-03-04,09:00-12:00',
    'user,created_at,login,checkin,visit\nu,2026-03-04,mark42,09:00,1',
    'user,date,time_in,time_out\nu,2026-03-04,09:00,18:00',
  ])('%j has its day on 4 March', async (file) => {
    expect(await daysFrom(file)).toEqual(['u 03-04']);
  });

  test.each([
    ['user,注册时间,签到日期\nu,2025-01-01,3月4日', /"签到日期".*"3月4日".*"注册时间"/],
    ['user,created_at,visit_date\nu,2025-01-01,2026-03-04', /"created_at" and "visit_date"/],
    ['user,created_at,visit_date\nu,2025-01-01,4. März', /"visit_date".*"created_at"/],
    ['user,joined,visit\nu,2025-01-01,46085', /"visit".*"46085".*"joined"/],
    ['user,created_at,checkin\nu,2025-01-01,03-04', /"checkin".*"03-04".*"created_at"/],
    ['user,created_at,登录\nu,2025-01-01,1772582400', /"登录".*"created_at"/],
    ['user,month,day,created_at\nu,3,4,2026-03-09', /"month" and "day".*in parts.*"created_at"/],
    ['[{"user":"u","dates":["2026-03-04"],"created_at":"2025-01-01"}]', /"dates".*lists/],
    ['user,at\nu,1970-01-01 08:00:00\nu,Thu Jan 01 08:00:00 CST 1970', /2 rows are bad.*stands for no value/],
    ['user,date,timestamp\nu,2026-03-03,2026-03-03T20:00Z', /"date" and "timestamp"/],
    ['user,birthday,day\nu,1990-01-01,4', /"day".*"birthday"/],
    ['user,created_at,sign_date\nu,2025-01-01,NULL', /"sign_date".*"created_at"/],
    ['user,入职日期,1日,2日,3日\nu,2025-01-01,✓,,✓', /days without a year/],
    ['user,since,1日,2日,3日\nu,2025-01-01,✓,,✓', /"1日" and "2日".*in parts.*"since"/],
    ['user,time_spent\nu,46085', /no column is clearly the date/],
  ])('%j is refused', async (file, message) => {
    await expect(daysFrom(file)).rejects.toThrow(message);
  });

  test.each([
    'user,date,time\nu,2026-03-03,4:05 PM',
    'user,打卡时间,日期\nu,16:05:00,2026年3月3日 星期二',
    'user,date,time\nu,2026-03-03 00:00:00,16:05',
    'user,date,time\nu,46084,16:05',
    'user,date,time\nu,46084,0.67',
    'user,date,time\nu,20260303,160500',
    'user,date,total_time\nu,20260304,160500',
    'user,date,time\nu,2026-03-03,4 PM',
    'user,date,time,time_spent\nu,2026-03-04,,16:05',
  ])('a time is joined to its date in %j', async (file) => {
    expect(await daysFrom(file, { fromZone: 'UTC' })).toEqual(['u 03-04']);
  });

  test('a time counts before the start of day and with its own offset, and one of two must be chosen', async () => {
    expect(await daysFrom(withColumn('time', '03:00', '05:00'), {}, { dayStart: '04:00' })).toEqual([
      'u 03-03',
      'u 03-05',
    ]);
    expect(await daysFrom(withColumn('time', '20:00:00+00', '20:00:00+00'))).toEqual(['u 03-05', 'u 03-06']);
    const two = 'user,date,上班时间,下班时间\nu,2026-03-04,09:00,18:00';
    await expect(daysFrom(two, { fromZone: 'UTC' })).rejects.toThrow(/--time-column/);
    expect(await daysFrom(two, { fromZone: 'UTC', timeColumn: '下班时间' })).toEqual(['u 03-05']);
  });
});

describe('ids', () => {
  const fileOf = (...ids) => ['user\tdate', ...ids.map((id) => `${id}\t2026-03-04`)].join('\n');
  const usersOf = async (...ids) => (await daysFrom(fileOf(...ids))).map((day) => day.slice(0, -6));

  test.each(['\\N', 'NULL', '(null)', '#N/A', 'NaN', 'None', '<nil>'])('%s is no user', async (mark) => {
    await expect(daysFrom(fileOf(mark))).rejects.toThrow(/line 2: the user id is empty .* no value/);
  });

  test('a wrapped id is the plain one, and other ids stay as they are', async () => {
    expect(await usersOf('2048', '2048.0', '"2048.00"', '="2048"', "'2048", '`2048', '2,048')).toEqual(['2048']);
    const kept = ["'x", '007', '1.0', '1.1', 'Nan', 'nil', 'v\uFFFD'];
    expect(await usersOf(...kept)).toEqual(kept);
    await expect(usersOf('1700000000000000000.0')).rejects.toThrow(/ruined/);
  });

  test.each([
    'Date,Pages\n2026-03-04,12\n2026-03-05,30',
    'Exported,2026-04-01\n\nPages,Date\n12,2026-03-04\n30,2026-03-05',
    '"March 4, 2026"\n"March 5, 2026"',
    'date\n2026-03-04 08:00\n2026-03-05 08:00',
    'user,date\nold-id,2026-03-04\nold-id,2026-03-05',
  ])("%j is one person's file", async (file) => {
    expect(await daysFrom(file, { user: 'u' })).toEqual(both);
  });

  test("one person's file needs --user, has one person, and can have days without the habit", async () => {
    await expect(daysFrom('date,steps,minutes\n2026-03-04,900,7')).rejects.toThrow(/--user ID/);
    await expect(daysFrom('Date,Run,Read\n2026-03-04,YES_MANUAL,NO')).rejects.toThrow(/--user ID/);
    await expect(daysFrom(fileOf('a', 'b'), { user: 'u' })).rejects.toThrow(/both "a" and "b"/);
    await expect(daysFrom('Date,Run\n2026-03-04,YES_MANUAL\n2026-03-05,NO', { user: 'u' })).rejects.toThrow(
      /--where Run=/,
    );
    await expect(daysFrom('2026-03-04,2\n2026-03-05,0', { user: 'u' })).rejects.toThrow(/--where 2=2/);
  });
});

describe('a column for each day or user', () => {
  test.each([
    ['who,2026-03-04,2026-03-14\na,x,\nb,,X'],
    ['who,2026-03-04,2026-03-14,\na,1,0,\nb,0,1,'],
    ['who,2026-03-04,2026-03-14\na,✓,x\nb,✗,✓'],
    ['工号,部门,2026/3/4,2026/3/14,合计\n,,周三,周六,\na,销售,正常,请假,1\nb,销售,缺勤,迟到5分钟,1'],
    [
      'Period,2026-03-01,2026-03-31\nuser,team,hired,3/4/26,3/13/26,3/14/26\na,t,2020-01-01,09:00,,\nb,t,2020-01-01,0,-,3',
    ],
    ['user,days,\n,2026-03-04,2026-03-14\na,1,0\nb,0,1'],
    ['who,2026-03-04,2026-03-14\na,●,○\nb,○,●'],
    ['user,2026-03-04,2026-03-14\na,"08:58\n18:02",0:00\nb,,09:00-17:00'],
    ['user,46085,46095\na,1,0\nb,0,1'],
    ['user,team,2026-03-04,2026-03-14\na,red,1,\nb,red,,1\nc,blue,1,1', { where: 'team=red' }],
    ['date,weekday,a,b,Total\n2026-03-04,Wed,yes,no,1\n2026-03-14,Sat,,yes,1'],
    ['date,a,b\n2026-03-04,20,0\n2026-03-14,0,35', { layout: 'user-columns' }],
  ])('%j', async (file, options = {}) => {
    expect(await daysFrom(file, options)).toEqual(['a 03-04', 'b 03-14']);
  });

  test('a cell that could be either is bad', async () => {
    const file = 'user,2026-03-04,2026-03-05\na,1,?';
    await expect(daysFrom(file)).rejects.toThrow(/line 2: "\?" under "2026-03-05"/);
    expect(await daysFrom(file, { skipBadRows: true })).toEqual(['a 03-04']);
  });

  test('dates in a title or in a last row are no days', async () => {
    const withFooter = `${withColumn('role', 'user', 'user')}\nTotal,2,`;
    expect(await daysFrom(withFooter, { skipBadRows: true })).toEqual(both);
    expect(await daysFrom('Period,2026-03-01,2026-03-31\nuser,n,m,date\nu,1,1,2026-03-04')).toEqual(['u 03-04']);
  });
});
