// The build that a benchmark compares this one with: the release, or the commit in DAYBIT_BENCH_COMMIT.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildCommit, RELEASES } from '../test/support/builds.js';

export function buildOther(folder) {
  const commit = process.env.DAYBIT_BENCH_COMMIT ?? RELEASES[1];
  const build = join(folder, 'other');
  mkdirSync(build);
  const built = buildCommit(commit, build);

  // The build borrows this checkout's packages. Those that only its commit needs go one folder up, where Node looks next.
  const { dependencies } = JSON.parse(readFileSync(join(build, 'package.json'), 'utf8'));
  const dropped = Object.entries(dependencies)
    .filter(([name]) => !existsSync(join(build, 'node_modules', name)))
    .map(([name, range]) => `${name}@${range}`);
  if (dropped.length > 0) execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', ...dropped]);
  return { commit, ...built };
}
