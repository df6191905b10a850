// Rebuilds and restarts the server on edits, and serves the dashboard through Vite, which reloads it.
import { spawn } from 'node:child_process';

const children = [
  ['node_modules/rolldown/bin/cli.mjs', '-c', 'apps/api/rolldown.config.ts', '--watch', '--logLevel', 'warn'],
  ['--watch', '--watch-preserve-output', 'dist/berth.js', 'serve'],
  ['node_modules/vite/bin/vite.js', '-c', 'apps/web/vite.config.ts', '--clearScreen', 'false'],
].map((args) => spawn(process.execPath, args, { stdio: ['ignore', 'inherit', 'inherit'] }));

const stopAll = () => children.forEach((child) => child.kill());
for (const child of children) child.on('exit', stopAll);
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, stopAll);
