// Builds the package when npm packs it or installs it from git. An install without the tools builds nothing.
import { existsSync } from 'node:fs';
import { run } from './run.mjs';

if (process.env.npm_config_global === 'true') await import('./install.mjs');
if (existsSync('node_modules/nx')) run('npm run build');
