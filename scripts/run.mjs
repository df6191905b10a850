import { spawnSync } from 'node:child_process';

/** Runs a command line in view of the user, and ends this process if it fails. */
export function run(command, env = {}) {
  const { status } = spawnSync(command, { shell: true, stdio: 'inherit', env: { ...process.env, ...env } });
  if (status !== 0) process.exit(status ?? 1);
}
