import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readXlsx } from 'hucre/xlsx';
import { expect, test } from 'vitest';
import { cliOn } from '../support/cli.js';
import { addDays } from '../support/scenario.js';
import { open, temporaryFolder } from '../support/storage.js';

test('boards of amounts and places are shown as tables, CSV and workbooks', async () => {
  const storage = { database: join(temporaryFolder(), 'daybit.db') };
  const daybit = await open(storage);
  await daybit.programs.put('daily', { places: true, boards: [{ id: 'earners', asset: 'points', per: 'total' }] });
  const daily = daybit.program('daily');
  const lastWeek = addDays((await daily.checkIn('mei')).day, -7);
  await daily.importDays([{ user: 'old', day: lastWeek }]);
  await daily.grant('mei', { points: 1200 });
  await daily.grant('=1+1', { points: 5 });
  await daybit.flush();
  const cli = cliOn(storage);

  expect(await cli.text('leaderboard', 'today')).toBe('Place  User\n    1  mei\n\n1 user has a place.\n');
  expect(await cli.text('rank', 'earners', 'mei')).toBe(
    'mei has rank 1, with a score of 1,200. That is ahead of 1 of 2 users.\n',
  );
  expect(await cli.text('leaderboard', 'earners', '--csv')).toBe("rank,user,score\n1,mei,1200\n2,'=1+1,5\n");
  expect(await cli.text('rank', 'week', 'old', '--week', lastWeek, '--csv')).toBe(
    'rank,user,score,total,ahead\n1,old,1,1,0\n',
  );
  expect(await cli.text('leaderboard', 'earners', '--xlsx', 'board.xlsx')).toBe('Saved as board.xlsx.\n');
  const [sheet] = (await readXlsx(readFileSync(join(cli.cwd, 'board.xlsx')))).sheets;
  expect(sheet.rows.at(-1)).toEqual([2, '=1+1', 5]);
  expect(await cli('leaderboard', 'best')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('today, earners'),
  });
  expect(await cli('leaderboard', 'earners', '--week', lastWeek)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--week goes with'),
  });
});
