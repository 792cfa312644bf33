import { defineConfig } from 'vitest/config';
import { builtSource } from './test/support/built-source.js';
import { wantedServers } from './test/support/global-setup.js';

/**
 * `npm test`: whatever these folders run on SQLite, with no build and no server. A test that needs the binary or a
 * browser belongs in another folder. One that needs a server goes inside `onStorages`, which leaves it out here.
 */
const quick = {
  include: ['test/*.test.ts', 'test/{rules,contract,http,properties}/**/*.test.ts'],
  exclude: ['**/citus*.test.ts'],
  provide: { isQuick: true, servers: {} },
  // Some files have no test on SQLite alone.
  passWithNoTests: true,
};

const whole = {
  include: ['test/**/*.test.ts'],
  exclude: wantedServers.includes('citus') ? [] : ['**/citus*.test.ts'],
  globalSetup: ['test/support/built-source.ts', 'test/support/global-setup.ts'],
  server: { deps: { external: [/\/dist\//] } },
};

export default defineConfig(({ mode }) => ({
  plugins: mode === 'quick' ? [] : [builtSource],
  test: {
    ...(mode === 'quick' ? quick : whole),
    hideSkippedTests: true,
    reporters: ['default', './test/support/summary.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    slowTestThreshold: 10_000,
    maxWorkers: 3,
    // No test mocks a module, so files can share the loaded ones, and their emptied databases.
    isolate: false,
  },
}));
