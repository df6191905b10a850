// Installs the packages unless they are there and newer than the lockfile, so that a fresh clone needs no other step.
import { statSync } from 'node:fs';
import { run } from './run.mjs';

const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const hasTools = modified('node_modules/nx/package.json') > 0;

if (!hasTools || modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  // A global install from git passes its own settings down, which would send these packages elsewhere.
  run('npm ci --include=dev --ignore-scripts --no-audit --no-fund', {
    npm_config_global: 'false',
    npm_config_prefix: undefined,
  });
}
