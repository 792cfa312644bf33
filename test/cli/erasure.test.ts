import { expect, test } from 'vitest';
import { cliOn, runCli } from '../support/cli.js';

test('an import skips the days of an erased user', async () => {
  const cli = cliOn();
  await cli.text('users', 'erase', 'gone');
  const { stdout } = await runCli(['import', '-'], { cwd: cli.cwd, input: 'user,date\ngone,2024-01-02' });
  expect(stdout).toMatch(/Days added +0\nSkipped for an erasure +1/);
});
