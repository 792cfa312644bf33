// Compiles the library and the pages into dist/, unless dist/ was built from these very sources.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { bundleCli } from './bundle-cli.mjs';

const STAMP = 'dist/.sources';

function hashOfSources() {
  const inFolders = ['src', 'web'].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  );
  const paths = [
    ...inFolders,
    'package.json',
    'package-lock.json',
    'tsconfig.json',
    'scripts/build.mjs',
    'scripts/bundle-cli.mjs',
  ];
  const hash = createHash('sha256');
  for (const path of paths.sort()) {
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) hash.update(`${path}\0`).update(readFileSync(path));
  }
  return hash.digest('hex');
}

const sources = hashOfSources();
if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== sources) {
  rmSync('dist', { recursive: true, force: true });
  // `npm run typecheck` checks the types, which takes most of the compiler's time.
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--noCheck'], { stdio: 'inherit' });
  for (const folder of ['redis/lua', 'sql/migrations']) cpSync(`src/${folder}`, `dist/${folder}`, { recursive: true });
  await bundleCli('dist');
  chmodSync('dist/cli/main.js', 0o755);
  await import('../web/build.mjs');
  // Written last, so that a build that fails or is cut short is done again.
  writeFileSync(STAMP, sources);
}
