// Makes sure that Playwright has a browser: Chromium on PATH, else Debian's when root, else its own download.
import { spawnSync } from 'node:child_process';
import { run } from './run.mjs';

const has = (program) => spawnSync(program, ['--version']).status === 0;

if (!has(process.env.BERTH_CHROMIUM ?? 'chromium')) {
  if (process.getuid?.() === 0 && has('apt-get')) {
    run('apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium', {
      DEBIAN_FRONTEND: 'noninteractive',
    });
  } else {
    run('playwright install chromium');
  }
}
