import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { cliOn, runCli } from '../support/cli.js';
import { onStorages, open, query, temporaryFolder } from '../support/storage.js';
import { until } from '../support/until.js';

const DAYS = { mei: ['02-28', '03-01', '03-02', '03-04'], 小明: ['03-02'] };

async function withHistory(storage = { database: join(temporaryFolder(), 'daybit.db') }) {
  const daybit = await open(storage);
  const daily = daybit.program('daily');
  await daily.importDays(
    Object.entries(DAYS).flatMap(([user, days]) => days.map((day) => ({ user, day: `2021-${day}` }))),
  );
  await daybit.flush();
  return { daybit, daily, cli: cliOn(storage), ...storage };
}

test('a user is shown as a table, a month grid, or what the library returns', async () => {
  const { cli, daily } = await withHistory();
  expect(await cli.text('status', 'mei')).toMatch(/Longest streak +3 days\n.*\nTotal +4 days/);
  expect(await cli.text('calendar', 'mei', '2021-04')).toContain(`\n${' '.repeat(18)} 1·    2·    3·    4·\n`);
  expect(await cli.json('history', 'mei')).toEqual(await daily.history('mei'));
  expect(await cli.text('leaderboard', 'total')).toContain('Rank  User  Days\n   1  mei      4\n   2  小明     1\n');
});

test('a refusal exits with 1, and a note cannot steer the terminal', async () => {
  const cli = cliOn();
  const granted = await cli('grant', 'mei', 'gems=5', '--note', 'a\u202eb');
  expect(granted).toMatchObject({ code: 0, stderr: expect.stringContaining('this is a new database') });
  const refused = await cli('spend', 'mei', 'gems=6');
  expect(refused).toMatchObject({ code: 1, stdout: expect.stringContaining('insufficient_balance'), stderr: '' });
  const bought = await cli.json('spend', 'mei', 'gems=4', '--give', 'freezes=1');
  expect(bought.status.balances).toEqual({ gems: 1, freezes: 1 });
  expect(await cli.text('ledger', 'mei')).toMatch(/grant +\+5 gems +a\\u202eb/);
});

test('rules go in as Windows saves them and come out fit to apply, and a misspelt key is refused', async () => {
  const cli = cliOn();
  const file = join(cli.cwd, 'rules.yaml');
  writeFileSync(file, '\ufeffdayStart: 04:00\r\nstarts: 2021-01-01\r\nmakeUp:\r\n  windowDays: 3\r\n');
  const { rules } = await cli.json('program', 'apply', 'game', file);
  expect(rules).toMatchObject({ dayStart: '04:00', starts: '2021-01-01', makeUp: { windowDays: 3 } });
  const apply = (input) => runCli(['program', 'apply', 'game', '-'], { cwd: cli.cwd, input });
  expect((await apply(await cli.text('program', 'show', 'game'))).stdout).toContain('already has these rules');
  expect(await apply('{"dayStrat": "04:00"}')).toMatchObject({ code: 1, stderr: expect.stringContaining('dayStrat') });
});

test.each([
  ['lateHours: 5 # hours\rmaxFreezes: 1\r', '"maxFreezes": 1'],
  ['```yaml\nlateHours: 5\n```\n', 'Markdown fence'],
  ['// Ours\n{\n  "lateHours": 5\n}\n', 'must begin with #'],
  ['lateHours:\u00a05\nmaxFreezes: 1\n', 'no-break'],
])('rules such as %j are understood, or the cause is named', async (input, expected) => {
  const { stdout, stderr } = await runCli(['program', 'apply', 'game', '-', '--json'], { input });
  expect(stdout + stderr).toContain(expected);
});

test("a spreadsheet's total gets no balance, but a user called Total does", async () => {
  const run = (rows) => runCli(['import-balances', '-', '--json'], { input: `user,points\nmei,5\nkai,7\n${rows}\n` });
  expect(JSON.parse((await run('Total,12')).stdout)).toMatchObject({ totals: { points: 12 }, leftOut: { totals: 1 } });
  expect(JSON.parse((await run('Total,3')).stdout).totals).toEqual({ points: 15 });
});

test('reports find old days by themselves, and print bars, a triangle, CSV and JSON', async () => {
  const { cli, daybit } = await withHistory();
  expect(await cli.text('report', 'active')).toMatch(/since 2021-03-04.*\n2021-03-02 +2 {2}█{40}\n/s);
  const range = ['--by', 'month', '--from', '2021-02', '--to', '2021-03'];
  expect(await cli.text('report', 'retention', ...range, '--periods', '1')).toMatch(
    /2021-02 +1 +100%█ +100%█\n2021-03 +1 +100%█ +0%\n/,
  );
  expect(await cli.text('report', 'lifecycle', ...range, '--csv')).toBe(
    'period,new,returning,resurrected,dormant,complete\n2021-02,1,0,0,0,true\n2021-03,1,1,0,0,true\n',
  );
  expect(await cli.json('report', 'frequency', '--from', '2021-03', '--to', '2021-03')).toEqual(
    await daybit.analytics.frequency({ source: 'daily', from: '2021-03-01', to: '2021-03-31' }),
  );
});

test('a funnel and a drop-off tell the lost from the open, in bars, CSV and a workbook', async () => {
  const { cli, daybit } = await withHistory();
  const { day: today } = await daybit.analytics.today('daily');
  await daybit.importEvents('signup', [
    { user: 'mei', day: '2021-03-01' },
    { user: 'gone', day: '2021-03-01' },
    { user: 'fresh', day: today },
  ]);
  await daybit.flush();
  const funnel = ['report', 'funnel', '--steps', 'signup,daily', '--from', '2021-03'];
  expect(await cli.text(...funnel)).toMatch(/within 7 days.*\nsignup +3 +100% +1 +1 +█{40}\ndaily +1 +33% +█{13}/s);
  expect(await cli.text(...funnel, '--within-days', '90', '--csv')).toBe('source,users,open\nsignup,3,1\ndaily,1,0\n');
  expect(await cli('report', 'funnel', '--steps', 'signup')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--steps needs 2 to 10'),
  });

  const dropOff = ['report', 'drop-off', '--source', 'signup', '--from', '2021-03', '--length', '2'];
  expect(await cli.text(...dropOff)).toMatch(/\n +1 +3 +100% +2 +1 +█{40}\n +2 +0 +0%\n/);
  expect(await cli.text(...dropOff, '--csv')).toBe('day,reached,open\n1,3,1\n2,0,0\n');
  expect(await cli.text(...dropOff, '--xlsx', 'runs.xlsx')).toContain('Saved as runs.xlsx');
  expect(existsSync(join(cli.cwd, 'runs.xlsx'))).toBe(true);
});

test('a segment can be tagged from a pipe, and excused twice with one effect', async () => {
  const { cli, daily } = await withHistory();
  const input = await cli.text('segment', '{"active":"daily","on":"2021-03-02"}', '--list');
  expect((await runCli(['tags', 'add', 'hit'], { env: cli.env, input })).stdout).toBe('Added hit to 2 users.\n');
  expect(await cli.text('excuse', '--segment', '{"tag":"hit"}', '--from', '2021-03-03', '--dry-run')).toMatch(
    /^Dry run: this would excuse [1-9]/,
  );
  const excuse = () => cli.json('excuse', '--segment', '{"tag":"hit"}', '--from', '2021-03-03');
  expect(await excuse()).toEqual({ users: 2, excused: 2, unchanged: 0 });
  expect(await excuse()).toEqual({ users: 2, excused: 0, unchanged: 2 });
  expect((await daily.status('mei')).longestStreak).toBe(4);
});

test('a segment by balance or by relative days is counted, listed, excused and reported on', async () => {
  const { cli, daily } = await withHistory();
  await daily.grant('mei', { gems: 5 });
  const rich = '{"balance":"daily","asset":"gems","atLeast":5}';
  expect(await cli.text('segment', `{"and":[${rich},{"not":{"active":"daily","from":"-7d","to":"today"}}]}`)).toBe(
    '1 user\n',
  );
  expect(await cli.text('segment', rich, '--list')).toBe('mei\n');
  expect(await cli.json('excuse', '--segment', rich, '--from', '2021-03-03')).toMatchObject({ users: 1, excused: 1 });
  const range = ['--from', '2021-03-02', '--to', '2021-03-02'];
  expect(await cli.json('report', 'active', ...range, '--within', rich)).toMatchObject([{ users: 1 }]);
});

test('migrate --print changes nothing, and its script leaves nothing to migrate', async () => {
  const cli = cliOn();
  const [printed, path] = [await cli('migrate', '--print'), join(cli.cwd, 'daybit.db')];
  expect(printed).toMatchObject({ code: 0, stderr: expect.stringContaining('stores no time zone') });
  expect(existsSync(path)).toBe(false);
  new Sqlite(path).exec(printed.stdout).close();
  expect(await cli.text('migrate', '--print')).toContain('There is nothing to run');
  expect((await cli.json('check-in', 'mei')).outcome).toBe('recorded');
});

test('verify exits with 1 until the damage is repaired', async () => {
  const { cli, daily, database } = await withHistory();
  await daily.checkIn('mei');
  await query(database, 'DELETE FROM daybit_bitmaps');
  expect(await cli('verify')).toMatchObject({ code: 1, stdout: expect.stringContaining('--repair') });
  expect(await cli.text('verify', '--repair')).toContain('They were repaired');
});

test("a user's data comes out whole, and the zone changes while stored days stay", async () => {
  const { cli, daybit, daily } = await withHistory();
  expect(JSON.parse(await cli.text('users', 'export', 'mei'))).toEqual(await daybit.users.export('mei'));
  const before = await daily.calendar('mei', '2021-03');
  expect(await cli.text('migrate', '--change-time-zone', 'Asia/Shanghai')).toContain('is now Asia/Shanghai');
  expect(await cli.json('status', 'mei')).toMatchObject({ timeZone: 'Asia/Shanghai', totalDays: 4 });
  expect((await cli.json('calendar', 'mei', '2021-03')).days).toEqual(before.days);
});

test('archive --presence-days drops only the older history of rooms', async () => {
  const { cli, database } = await withHistory();
  const [old, recent] = [3, 1].map((days) => Math.floor(Date.now() / 60_000) - days * 1440);
  await query(database, `INSERT INTO daybit_presence VALUES ('lobby', ${old}, 5), ('lobby', ${recent}, 7)`);
  await cli.text('archive', '--presence-days', '2');
  expect(await query(database, 'SELECT minute FROM daybit_presence')).toEqual([{ minute: recent }]);
});

onStorages(['sqlite+redis'], (storage) => {
  test('what the queue set aside is discarded by its id, or retried', async () => {
    const where = await storage.fresh();
    const [cli, daybit] = [cliOn(where), await open(where)];
    await daybit.programs.put('over', { ends: '2021-01-01' });
    for (const user of ['a', 'b']) await daybit.program('over').enqueueCheckIn(user);
    const worker = daybit.startWorker();
    await until(async () => (await daybit.queue.setAside()).length === 2);
    await worker.stop();
    const [{ id }] = await cli.json('queue', 'list');
    expect(await cli('queue', 'discard')).toMatchObject({ code: 2 });
    expect(await cli.json('queue', 'discard', id)).toEqual({ discarded: 1 });
    expect(await cli.text('queue', 'retry')).toBe('Queued 1 check-in again.\n');
  });

  test("one command's write shows in the next, and Redis can be rebuilt, archived and asked who is online", async () => {
    const cli = cliOn(await storage.fresh());
    await cli.text('check-in', 'mei');
    expect(await cli.json('rank', 'total', 'mei')).toEqual({ rank: 1, score: 1, total: 1, ahead: 0 });
    expect(await cli.json('rebuild')).toMatchObject({ records: 1 });
    expect(await cli.text('archive')).toContain('Archived through');
    await cli.text('presence', 'heartbeat', 'lobby', 'mei');
    expect(await cli.json('presence', 'rooms')).toEqual([{ room: 'lobby', users: 1 }]);
    await cli.text('presence', 'leave', 'lobby', 'mei');
    expect(await cli.text('presence', 'count', 'lobby')).toBe('0 users in lobby\n');
    expect(await cli.json('doctor')).toContainEqual(
      expect.objectContaining({ check: 'Redis connection', status: 'ok' }),
    );
  });
});
