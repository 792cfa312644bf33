import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { readXlsx } from 'hucre/xlsx';
import { expect, test } from 'vitest';
import { cliOn, runCli, startCli } from '../support/cli.js';
import { until } from '../support/until.js';

test('data goes in, across and out by the command line', async () => {
  const cli = cliOn();
  const piped = (input, ...args) => runCli(args, { cwd: cli.cwd, input });
  const refused = await piped('user,date\nmei,2/1/2024', 'import', '-');
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('--date-order') });
  expect((await piped('user,date\nmei,2/1/2024', 'import', '-', '--date-order', 'dmy')).stdout).toMatch(
    /Days added +1/,
  );
  expect((await piped('user,points\nmei,30', 'import-balances', '-')).stdout).toMatch(/Balances opened +1/);
  new Sqlite(join(cli.cwd, 'old.db')).exec('CREATE TABLE t AS SELECT 7 user_id, 202402 month, 4 bit_log').close();
  await cli.text(...'import-sql --from old.db --table t --layout user-month --bit-order lowest'.split(' '));
  expect(await cli.text('copy', '--to', 'copy.db')).toContain('2 users');
  await cli.text('export', 'days', '--database', 'copy.db', '-o', 'days.csv');
  expect(readFileSync(join(cli.cwd, 'days.csv'), 'utf8')).toBe(
    'user,day,mark\n7,2024-02-03,checked\nmei,2024-01-02,checked\n',
  );
}, 60_000);

test('workbooks and conditions work by the command line', async () => {
  const cli = cliOn();
  writeFileSync(join(cli.cwd, 'me.csv'), 'date,state\n2024-01-02,done\n2024-01-03,late\n2024-01-04,missed');
  await cli.text(...'import me.csv --user 007 --where state=done --where state=late'.split(' '));
  await cli.text('export', 'days', '-o', 'days.xlsx');
  expect(await cli.json('import', 'days.xlsx', '--sheet', 'days')).toMatchObject({ rows: 2, users: 1, added: 0 });
  await cli.text(...'report active --from 2024-01-02 --to 2024-01-04 --xlsx report.xlsx'.split(' '));
  const [sheet] = (await readXlsx(readFileSync(join(cli.cwd, 'report.xlsx')))).sheets;
  expect(sheet.rows).toEqual([
    ['period', 'users', 'complete'],
    ['2024-01-02', 1, true],
    ['2024-01-03', 1, true],
    ['2024-01-04', 0, true],
  ]);
}, 60_000);

test('an import that is killed half-way and run again gives every day once', async () => {
  // More rows than the spool holds in memory, with no user's rows together.
  const [users, days] = [5400, 100];
  const cli = cliOn();
  const dates = Array.from({ length: days }, (_, day) => new Date(Date.UTC(2024, 0, 1 + day)).toJSON().slice(0, 10));
  const rows = dates.map((date) => Array.from({ length: users }, (_, user) => `u${user},${date}\n`).join(''));
  writeFileSync(join(cli.cwd, 'days.csv'), `user,date\n${rows.join('')}`);

  const { child, ended } = startCli(['import', 'days.csv'], { cwd: cli.cwd });
  const file = await until(() => new Sqlite(join(cli.cwd, 'daybit.db'), { fileMustExist: true }), 60_000);
  await until(() => file.prepare('SELECT 1 FROM daybit_months').get(), 60_000);
  child.kill('SIGKILL');
  await ended;
  const done = file.prepare('SELECT COUNT(*) FROM daybit_members WHERE month > 0').pluck().get();
  file.close();
  expect(done).toBeLessThan(users);

  expect(await cli.json('import', 'days.csv')).toMatchObject({
    rows: users * days,
    users,
    added: (users - done) * days,
  });
  const { verified } = await cli.json('copy', '--to', 'copy.db');
  expect(verified).toMatchObject({ ok: true, users });
  const lines = (await cli.text('export', 'users')).trim().split('\n').slice(1);
  expect(lines.filter((line) => line.includes(`,${days},${days},0,${dates.at(-1)},`))).toHaveLength(users);
}, 180_000);
