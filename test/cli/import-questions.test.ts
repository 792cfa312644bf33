// What an import does with its questions: commands to paste, data, or prompts.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shellWord, unescaped } from '../../src/transfer/shell-words.js';
import { cliOn, runCli, start } from '../support/cli.js';
import { sqlCommand } from '../support/servers.js';
import { createDatabase, servers } from '../support/storage.js';
import { inTerminal, KEYS } from '../support/terminal.js';
import { filteredWorkbook } from '../support/workbook.js';

const ROLL = `user,date,status
mei,2024-03-01,Present
mei,2024-03-02,Present
mei,2024-03-03,Late
kai,2024-03-01,Absent`;

function cliWith(name, text) {
  const cli = cliOn();
  writeFileSync(join(cli.cwd, name), text);
  return cli;
}

const commandsIn = (text) =>
  Array.from(text.matchAll(/^To keep (\d+) rows?:\n {2}(.*)$/gm), ([, rows, line]) => ({ rows: Number(rows), line }));

const paste = (line, { cwd }, env = {}, shell = 'sh') => start(shell, ['-c', line], { cwd, env }).ended;

async function rowsKeptBy(commands, cli, env?) {
  const results = [];
  for (const { line } of commands) results.push(await paste(line, cli, env));
  return results.map(({ stdout, stderr }) => Number(/^Rows +(\d+)$/m.exec(stdout)?.[1]) || stderr);
}

test("each command keeps the rows that it promises, and a shell acts on none of the file's text", async () => {
  const name = "-it's $(touch a)\x1b.csv";
  const header = '"--help `touch b`; it\'s\n$HOME \x1b[2J\\"';
  const cli = cliWith(name, ROLL.replace('status', header).replace('Late', 'Absent'));
  const { code, stdout, stderr } = await cli('import', '--event', 'roll', '--', name);
  expect([code, stdout]).toEqual([1, '']);
  expect(stderr).not.toMatch(/[^\P{Cc}\n]/u);
  const commands = commandsIn(stderr);
  expect(commands.map(({ rows }) => rows)).toEqual([2, 4]);
  expect(await rowsKeptBy(commands, cli)).toEqual([2, 4]);
  expect(readdirSync(cli.cwd).filter((file) => !file.startsWith('daybit.db'))).toEqual([name]);
  expect((await cli.text('export', 'days', '--event', 'roll')).trim().split('\n')).toHaveLength(5);
});

test('a word comes through sh and bash as it was, and on Windows has nothing to expand', async () => {
  const pieces = fc.constantFrom(...'a签 \'"\\$`!%&|;*?~#=-“\n\t\0\x1b\u202e', '\\u0024', '\\u4e2d', '$(id)');
  const texts = fc.sample(fc.string({ unit: pieces }), { seed: 1, numRuns: 500 });
  const line = `printf '%s\\n' ${texts.map((text) => shellWord(text, 'posix')).join(' ')}`;
  for (const shell of ['sh', 'bash']) {
    const { stdout } = await paste(line, cliOn(), {}, shell);
    expect(stdout.split('\n').slice(0, -1).map(unescaped)).toEqual(texts);
  }
  expect(shellWord('-a.b', 'windows')).toBe('"-a.b"');
  for (const text of texts) {
    const inner = shellWord(text, 'windows').replace(/^"(.*)"$/s, '$1');
    expect(inner).not.toMatch(/["“$`%&|\p{Cc}]|\\$/u);
    expect(unescaped(inner)).toBe(text);
  }
});

test.skipIf(!servers.postgres)('a table is refused in the same way, and no password is repeated', async () => {
  const cli = cliOn();
  const url = await createDatabase(servers.postgres);
  await sqlCommand(
    url,
    `CREATE TABLE t AS SELECT n AS user_id, DATE '2024-03-01' AS day, n / 3 AS deleted FROM generate_series(1, 3) n`,
  );
  const from = url.replace('@', ':hunter2@');
  const flags = '--table t --layout check-in --date-column day'.split(' ');
  const { stderr } = await cli('import-sql', `--from=${from}`, ...flags);
  const inQuery = await cli('import-sql', '--from', `${url}?password=hunter2`, ...flags, '--json');
  expect(JSON.parse(inQuery.stdout).answers).toHaveLength(2);
  expect(stderr + inQuery.stdout + inQuery.stderr).not.toContain('hunter2');
  const commands = commandsIn(stderr);
  expect(commands.map(({ rows }) => rows)).toEqual([2, 3]);
  expect((await paste(commands[0].line, cli)).stderr).toContain('DAYBIT_FROM');
  expect(await rowsKeptBy(commands, cli, { DAYBIT_FROM: from })).toEqual([2, 3]);
});

test('--json has the questions and the commands as data', async () => {
  const { code, stdout } = await runCli(['import', '-', '--json'], { input: ROLL });
  const { questions, answers } = JSON.parse(stdout);
  expect(code).toBe(1);
  expect(questions).toMatchObject([{ column: 'status' }]);
  expect(questions[0].values).toContainEqual({ value: 'Absent', rows: 1, keep: false });
  expect(answers.at(-1)).toEqual({
    options: { allRows: true },
    rows: 4,
    command: expect.stringMatching(/ import - --json --all-rows$/),
    notes: ['Pipe the same input in again.'],
  });
});

test('a dry run shows the plan, some rows, and why others are left out', async () => {
  const cli = cliWith('roll.csv', `${ROLL}\nana,soon,Present\n合计,,`);
  const text = await cli.text('import', 'roll.csv', '--where', 'status!=Absent', '--skip-bad-rows', '--dry-run');
  for (const line of [
    /^Date column +date/m,
    /^Rows +3$/m,
    /^Left out by --where +1$/m,
    /^Left out as totals +1$/m,
    /^Skipped +1$/m,
    /^line 2 +mei +2024-03-01/m,
  ])
    expect(text).toMatch(line);
});

test('at a terminal, values are ticked, and the printed command repeats the answers', async () => {
  const cli = cliWith('roll.csv', ROLL);
  const terminal = inTerminal('daybit import roll.csv', cli);
  await terminal.answer('"Present": 2 rows', KEYS.space, KEYS.enter);
  const { code, screen, isSane } = await terminal.end();
  expect([code, isSane]).toEqual([0, true]);
  expect(screen).toMatch(/^Days added +1$/m);
  const [, line] = /To repeat these answers:\n {2}(.*)/.exec(screen);
  expect((await paste(line, cli)).stdout).toMatch(/^Rows +1\nUsers +1\nDays added +0$/m);
});

test("at a terminal, ticking every value does not take the rows that a sheet's filter hides", async () => {
  const cli = cliWith(
    'roll.xlsx',
    filteredWorkbook(
      ROLL.split('\n').map((line) => line.split(',')),
      3,
    ),
  );
  const terminal = inTerminal('daybit import roll.xlsx', cli);
  await terminal.answer('"Absent": 1 row', 'a', KEYS.enter);
  const { screen } = await terminal.end();
  expect(screen).toMatch(/^Rows +3$/m);
  expect(screen).toMatch(/^Left out by the sheet's filter +1$/m);
});

test('at a terminal, one choice is picked, and a missing value is typed until it is valid', async () => {
  const cli = cliWith('order.csv', 'user,date\nmei,2/1/2024');
  writeFileSync(join(cli.cwd, 'grid.csv'), 'user,1,2,3,4\nkai,✓,,✓,\nana,,✓,✓,✓');
  const terminal = inTerminal('daybit import order.csv && daybit import grid.csv', cli);
  await terminal.answer('--date-order dmy', KEYS.down, KEYS.enter);
  await terminal.answer('YYYY-MM', '2024-0', KEYS.enter);
  await terminal.answer('must be a month', '3', KEYS.enter);
  const { code, screen } = await terminal.end();
  expect(code).toBe(0);
  expect(screen).toMatch(/--date-order dmy\n.*Range +2024-01-02.*--month 2024-03\n.*Range +2024-03-01 to 2024-03-04/s);
});

test('Ctrl-C at a prompt imports nothing, and leaves the terminal as it was', async () => {
  const cli = cliWith('roll.csv', ROLL);
  const terminal = inTerminal('daybit import roll.csv', cli);
  await terminal.answer('"Absent": 1 row', KEYS.ctrlC);
  expect(await terminal.end()).toEqual({
    code: 130,
    isSane: true,
    screen: expect.stringContaining('Nothing was imported.'),
  });
  expect(await cli.text('export', 'days')).toBe('user,day,mark\n');
});

test.each(['daybit import roll.csv --json', 'daybit import roll.csv >out', 'cat roll.csv | daybit import -'])(
  'at a terminal, %s asks nothing',
  async (line) => {
    const { code, screen } = await inTerminal(line, cliWith('roll.csv', ROLL)).end();
    expect([code, commandsIn(screen).length]).toEqual([1, 2]);
  },
);

test('the commands for balances keep their rows too', async () => {
  const cli = cliWith('old.csv', 'user,points,balance,plan\nmei,10,1,a\nkai,x,x,a\nana,30,3,b\nli,40,4,a');
  const commands = commandsIn((await cli('import-balances', 'old.csv', '--where', 'plan=a')).stderr);
  expect(commands[0].rows).toBe(2);
  expect(await rowsKeptBy(commands, cli)).toEqual(commands.map(({ rows }) => rows));
});
