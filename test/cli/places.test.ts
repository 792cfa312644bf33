import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliOn } from '../support/cli.js';
import { open, temporaryFolder } from '../support/storage.js';

test('a check-in, the status, the ledger and its export show the place', async () => {
  const storage = { database: join(temporaryFolder(), 'daybit.db') };
  const daybit = await open(storage);
  await daybit.programs.put('daily', { places: true });
  await daybit.program('daily').checkIn('early');
  const cli = cliOn(storage);

  expect(await cli.text('check-in', 'mei')).toMatch(/Today's place +2\n/);
  expect(await cli.text('status', 'mei')).toMatch(/Today's place +2\n/);
  expect(await cli.text('ledger', 'mei')).toMatch(/check_in +[\d-]{10}, place 2/);
  const lines = (await cli.text('export', 'ledger')).trim().split(/\r?\n/);
  expect(lines.map((line) => line.split(',').at(-2))).toEqual(['place', '1', '2']);
});
