import { inject } from 'vitest';

/**
 * Options for fast-check, which prints the seed of a failure. Each name gets a fixed seed of its own; DAYBIT_TEST_SEED
 * and DAYBIT_TEST_RUNS explore others. `npm test` makes a third of the runs.
 */
export function seeded(name, numRuns) {
  const seed = [...name].reduce(
    (hash, letter) => (hash * 31 + letter.charCodeAt(0)) | 0,
    Number(process.env.DAYBIT_TEST_SEED ?? 1),
  );
  return {
    seed,
    numRuns: Number(process.env.DAYBIT_TEST_RUNS ?? Math.ceil(numRuns / (inject('isQuick') ? 3 : 1))),
    interruptAfterTimeLimit: 110_000,
    markInterruptAsFailure: true,
  };
}
