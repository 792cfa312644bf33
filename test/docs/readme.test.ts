// The READMEs' examples, run as they are printed. `npm run build` comes first.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { cliOn } from '../support/cli.js';
import { temporaryFolder } from '../support/storage.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const readmes = ['README.md', 'README.zh-CN.md'];
const matchesIn = (text, pattern) => [...text.matchAll(pattern)].map(([, first]) => first);

describe.each(readmes)('%s', (name) => {
  const text = readFileSync(join(root, name), 'utf8');

  test('the program prints what its comments say', async () => {
    const [program] = matchesIn(text, /```js\n(.*?)```/gs);
    const cwd = temporaryFolder();
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(root, join(cwd, 'node_modules/daybit'));
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], {
      cwd,
      env: {},
    });
    expect(stdout.trimEnd().split('\n')).toEqual(matchesIn(program, /\/\/ → (.*)/g));
  });

  test('the commands succeed', async () => {
    const cli = cliOn();
    // The demo runs until it is stopped, and has tests of its own.
    const commands = matchesIn(text, /^npx daybit (?!demo)(.*)/gm);
    expect(commands).toHaveLength(3);
    for (const command of commands) expect(await cli.text(...command.split(' '))).not.toBe('');
  });
});

const pages = [
  ...readmes,
  'CHANGELOG.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(root, 'docs')).flatMap((name) => (/\.md$/.test(name) ? `docs/${name}` : [])),
];

test('every link in the manual leads to a file', () => {
  const links = pages.flatMap((page) =>
    matchesIn(readFileSync(join(root, page), 'utf8'), /(?:\]\(|<img src=")(?!https?:|#)([^)"#]+)/g).map((path) =>
      join(dirname(page), path),
    ),
  );
  expect(links).toContain('docs/rules.md');
  expect(links.filter((path) => !existsSync(join(root, path)))).toEqual([]);
});
