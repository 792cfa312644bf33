// Daybit as an earlier commit had it, compiled from the repository's history. For benchmarks and scripts/old-releases/.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));

/** The commit that released each format. */
export const RELEASES = { 1: '1a9c9b0', 3: '7b89227' };

/** A build borrows this checkout's packages. Those that only its commit needs go one folder up, where Node looks next. */
function installMissing(build) {
  const { packages } = JSON.parse(readFileSync(join(build, 'package-lock.json'), 'utf8'));
  const missing = Object.keys(packages[''].dependencies)
    .filter((name) => !existsSync(join(root, 'node_modules', name)))
    .map((name) => `${name}@${packages[`node_modules/${name}`].version}`);
  if (missing.length > 0)
    execFileSync('npm', ['install', '--prefix', join(build, '..'), '--ignore-scripts', ...missing]);
}

/** Builds the library and the binary, without the pages, in a new folder inside `folder`. */
export function buildCommit(commit, folder) {
  const build = join(folder, commit, 'daybit');
  mkdirSync(build, { recursive: true });
  const files = ['src', 'package.json', 'package-lock.json', 'tsconfig.json'];
  const archive = execFileSync('git', ['archive', commit, ...files], { cwd: root, maxBuffer: 2 ** 26 });
  execFileSync('tar', ['-x', '-C', build], { input: archive });
  symlinkSync(join(root, 'node_modules'), join(build, 'node_modules'));
  installMissing(build);

  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--noCheck', '--declaration', 'false'], { cwd: build });
  // The Lua scripts and the migrations.
  cpSync(join(build, 'src'), join(build, 'dist'), { recursive: true, filter: (path) => !path.endsWith('.ts') });
  const binary = ['main.js', 'run.js'].map((name) => join(build, 'dist/cli', name)).find(existsSync);
  return { library: join(build, 'dist/index.js'), binary };
}
