import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['scripts/old-releases/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    testTimeout: 120_000,
  },
});
