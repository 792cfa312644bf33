import { defineConfig } from 'vitest/config';
import { wantedServers } from './test/support/global-setup.js';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: wantedServers.includes('citus') ? [] : ['**/citus*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    hideSkippedTests: true,
    reporters: ['default', './test/support/summary.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    slowTestThreshold: 10_000,
    maxWorkers: 3,
    // No test mocks a module, so files can share the loaded ones, and their emptied databases.
    isolate: false,
  },
});
