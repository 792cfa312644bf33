import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { binary } from '../support/cli.js';
import { temporaryFolder } from '../support/storage.js';

const run = promisify(execFile);

test.for(['check-in "$GBK"', 'tags add vip mei "$GBK"', 'check-in mei --idempotency-key "$GBK"'])(
  'the command line refuses an id in another encoding: %s',
  async (words) => {
    // Only a shell can pass bytes that are not UTF-8. These are 王 in GBK.
    const script = `GBK=$(printf '\\315\\365'); "$0" "$1" ${words}`;
    await expect(run('sh', ['-c', script, process.execPath, binary], { cwd: temporaryFolder() })).rejects.toMatchObject(
      {
        code: 2,
        stderr: expect.stringContaining('bytes that are not UTF-8'),
      },
    );
  },
);
