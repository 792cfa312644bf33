import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { withPipedUsers } from '../../src/cli/activity/piped-users.js';
import { cliOn, runCli } from '../support/cli.js';
import { collect } from '../support/scenario.js';
import { filteredWorkbook, workbook } from '../support/workbook.js';

const usersIn = (input, options = {}) => withPipedUsers(Readable.from([Buffer.from(input)]), options, collect);

test.each([
  ['a header', 'user_id,plan\nmei,gold\nkai,gold\n'],
  ['one column with a header', '\uFEFFUser ID\r\nmei\r\nkai\r\n'],
  ['a title and semicolons', 'Gold members\n\n套餐;会员ID\ngold;"mei"\ngold;kai'],
  ['cells between spaces', 'user_id plan\nmei gold\nkai gold'],
  ['quotes', '"mei"\n"kai"'],
  ['UTF-16', Buffer.from('\uFEFFmei\r\nkai\r\n', 'utf16le')],
  ['a table in UTF-16', Buffer.from('\uFEFFuid\tplan\r\nmei\tgold\r\nkai\tgold', 'utf16le')],
  ['GBK', Buffer.from('\xd3\xc3\xbb\xa7,plan\nmei,a\nkai,b', 'latin1'), { encoding: 'gbk' }],
  ['JSON Lines', '{"uid":"mei"}\n{"uid":"kai"}'],
  [
    'a workbook',
    workbook({
      a: [
        ['plan', 'user'],
        ['gold', 'mei'],
        ['gold', 'kai'],
      ],
    }),
  ],
  ['a workbook with a filter', filteredWorkbook([['user'], ['mei'], ['ana'], ['kai']], 3)],
  ['a chosen column', 'gold,mei\ngold,kai', { userColumn: '2' }],
  ['a column by number under a header', 'name,plan\nmei,a\nkai,b', { userColumn: '1' }],
  ['a row of totals', 'user,points\nmei,1\nkai,2\nTotal,3'],
])('users are read from %s', async (_, input, options) => {
  expect(await usersIn(input, options)).toEqual(['mei', 'kai']);
});

test.each([
  [[]],
  [['Doe, Jane', 'mei', ' 007', 'NULL', '"q"', 'member', '1.0']],
  [['email|5f3c', 'auth0|77']],
  [['user_id', 'a,b'], { plain: true }],
])('the plain list %j stays as it is', async (ids, options) => {
  expect(await usersIn(ids.join('\n'), options)).toEqual(ids);
});

test('a spreadsheet quotes an id that has a comma', async () => {
  expect(await usersIn('"Doe, Jane"\nMei Li')).toEqual(['Doe, Jane', 'Mei Li']);
});

test.each([
  ['mei,gold\nkai,gold', /--user-column.*--plain/],
  ['name\nmei', /no column is clearly the user/],
  ['user_id\nmei\nDoe, Jane', /line 3.*more cells/],
  ['user_id,plan\nmei,a\nkai,b\n(2 rows)', /line 4.*footer/],
  ['user_id,plan\n1.7E+18,gold', /line 2.*ruined/],
  ['[\n  "mei",\n  "kai"\n]', /JSON/],
  [Buffer.from('\xcd\xf5\n', 'latin1'), /not UTF-8.*--encoding/],
  [Buffer.from('mei\nkai', 'utf16le'), /UTF-16/],
])('%j is refused', async (input, message) => {
  await expect(usersIn(input)).rejects.toThrow(message);
});

test('tags take a table, and a second file of balances tells how it differs', async () => {
  const cli = cliOn();
  const piped = (input, ...args) => runCli(args, { cwd: cli.cwd, input });
  expect((await piped('user_id,plan\nmei,gold\nkai,gold', 'tags', 'add', 'gold')).stdout).toBe(
    'Added gold to 2 users.\n',
  );
  await piped('user,points\nmei,"1,250"', 'import-balances', '-');
  const { stdout, stderr } = await piped('user,points\nmei,1200', 'import-balances', '-', '--dry-run');
  expect(stderr).toContain('"mei" was opened with 1,250 points, and the file has 1,200, 50 less');
  expect(stdout).toMatch(/Differ.* 1\n/);
});
