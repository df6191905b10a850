import { defineProject } from 'vitest/config';

export default defineProject({
  resolve: { tsconfigPaths: true },
  test: {
    name: 'api',
    include: ['{src,test}/**/*.test.ts'],
    exclude: ['test/drills/**'],
    globalSetup: 'test/support/global-setup.ts',
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
