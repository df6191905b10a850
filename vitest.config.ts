import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    projects: [
      {
        resolve: { tsconfigPaths: true },
        test: { name: 'libs', include: ['libs/**/*.test.ts'], testTimeout: 60_000, isolate: false },
      },
      'apps/*/vitest.config.ts',
    ],
  },
});
