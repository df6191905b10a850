// Makes sure that Playwright has a browser: Chromium on PATH, or else its own download, which goes into the user's cache.
import { spawnSync } from 'node:child_process';
import { run } from './run.mjs';

if (spawnSync(process.env.BERTH_CHROMIUM ?? 'chromium', ['--version']).status !== 0) {
  console.log(
    'No chromium is on PATH, so Playwright downloads its own. To use another, install it or set BERTH_CHROMIUM.',
  );
  run('playwright install chromium');
}
