// Daybit as an earlier commit had it, compiled from the repository's history.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));

/** The commit that released each format. */
export const RELEASES = { 1: '1a9c9b0', 3: '7b89227' };

export function hasCommit(commit) {
  try {
    execFileSync('git', ['cat-file', '-e', `${commit}^{commit}`], { cwd: root, stdio: 'ignore' });
    return true;
  } catch {
    return false;
  }
}

/** Builds the library and the binary, without the pages, in an empty folder. */
export function buildCommit(commit, folder) {
  const archive = execFileSync('git', ['archive', commit, 'src', 'package.json', 'tsconfig.json'], {
    cwd: root,
    maxBuffer: 2 ** 26,
  });
  execFileSync('tar', ['-x', '-C', folder], { input: archive });
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'));
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--noCheck', '--declaration', 'false'], { cwd: folder });
  cpSync(join(folder, 'src/redis/lua'), join(folder, 'dist/redis/lua'), { recursive: true });
  const binary = ['main.js', 'run.js'].map((name) => join(folder, 'dist/cli', name)).find(existsSync);
  return { library: join(folder, 'dist/index.js'), binary };
}
