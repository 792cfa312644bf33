import { chmodSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { cliOn } from '../support/cli.js';
import { stage } from '../support/scenario.js';
import { storages, temporaryFolder } from '../support/storage.js';

const FORMULAS = ['=1+1', ' =1+1', '\u00a0+1', '\u3000＠a', '\u200b-1', '\ufeff =1'];

test('white space hides no formula in a CSV, and its ids are imported as they were', async () => {
  const { daybit, p } = await stage(storages[0]);
  const notes = [...FORMULAS, '\n=1+1', ' \t@a'];
  for (const note of [...notes, ' 1+1']) await p.grant('mei', { points: 1 }, { note });
  await p.spend('mei', { points: 1 });
  const csvOf = (what, program) => text(Readable.from(daybit.transfer.export(what, { program })));
  const lines = parse(await csvOf('ledger', 'p'), { columns: true });
  expect(lines.map(({ note }) => note)).toEqual([...notes.map((note) => `'${note}`), ' 1+1', '']);
  expect(lines.at(-1).amount).toBe('-1');

  for (const user of FORMULAS) await p.checkIn(user);
  const [days, file] = [await csvOf('days', 'p'), join(temporaryFolder(), 'days.csv')];
  expect(
    parse(days, { columns: true })
      .map(({ user }) => user)
      .sort(),
  ).toEqual(FORMULAS.map((id) => `'${id}`).sort());
  writeFileSync(file, days);
  await daybit.transfer.importFile(file, { program: 'daily' });
  expect(await csvOf('days', 'daily')).toBe(days);
});

test('only its owner can read a file that a command saves, also where an older one was open to all', async () => {
  const cli = cliOn();
  await cli.text('check-in', 'mei');
  for (const name of ['old.csv', 'linked.csv']) {
    writeFileSync(join(cli.cwd, name), '');
    chmodSync(join(cli.cwd, name), 0o666);
  }
  symlinkSync('linked.csv', join(cli.cwd, 'link.csv'));
  const exports = ['days.csv.gz', 'old.csv', 'link.csv'];
  await Promise.all([
    ...exports.map((name) => cli.text('export', 'days', '-o', name)),
    cli.text('report', 'active', '--xlsx', 'active.xlsx'),
  ]);
  for (const name of [...exports, 'active.xlsx']) {
    const { mode, size } = statSync(join(cli.cwd, name));
    expect([mode & 0o777, size > 0], name).toEqual([0o600, true]);
  }
});
