import { defineConfig } from '@playwright/test';
import config from '../playwright.config';

/** Scripts that use the tests' server and browser, but are no tests. */
export default defineConfig(config, {
  testDir: '.',
  testMatch: ['benchmark.ts', 'screenshot.ts'],
  outputDir: '../../../test-results',
  timeout: 600_000,
  reporter: 'dot',
});
