import { defineProject } from 'vitest/config';

export default defineProject({
  resolve: { tsconfigPaths: true },
  test: { name: 'cli', include: ['test/*.test.ts'], globalSetup: 'test/build.ts', testTimeout: 120_000 },
});
