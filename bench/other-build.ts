// The build that a benchmark compares this one with: the latest release, or the commit in DAYBIT_BENCH_COMMIT.
import { buildCommit, RELEASES } from '../test/support/builds.js';

export function buildOther(folder) {
  const commit = process.env.DAYBIT_BENCH_COMMIT ?? RELEASES[3];
  return { commit, ...buildCommit(commit, folder) };
}
