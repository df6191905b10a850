import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { packagePath } from '../../src/package-path';
import { ADMIN_TOKEN, Client } from './client';
import { createStorage, type Storage } from './storage';

export interface StartOptions {
  env?: Record<string, string>;
  /** Storage that outlives the server, to restart on or to share. Default: new, and removed by `stop`. */
  storage?: Storage;
  /** An installed `berth`, instead of the checkout's. */
  command?: string;
}

/** Runs the built `berth` command. */
export function spawnBerth(
  args: string[],
  env: Record<string, string>,
  command = packagePath('dist/berth.js'),
) {
  const child = spawn(process.execPath, [command, ...args], {
    env: { PATH: process.env.PATH, BERTH_PORT: '0', BERTH_ADMIN_TOKEN: ADMIN_TOKEN, ...env },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const ended = once(child, 'close').then(([code]) => ({ code: code as number | null, ...output }));
  return { child, output, ended };
}

export const runBerth = (args: string[], env: Record<string, string>) => spawnBerth(args, env).ended;

/** Starts `berth serve` on a free port. It takes a second or two, so prefer `sharedBerth`. */
export async function startBerth(options: StartOptions = {}) {
  const storage = options.storage ?? (await createStorage());
  const { child, output, ended } = spawnBerth(['serve'], { ...storage.env, ...options.env }, options.command);
  const stop = async (signal: NodeJS.Signals = 'SIGTERM') => {
    child.kill(signal);
    const result = await ended;
    if (!options.storage) await storage.remove();
    return result;
  };
  const url = await new Promise<string | undefined>((resolve) => {
    child.stdout.on('data', () => {
      const ready = /ready at (\S+)\n/.exec(output.stdout);
      if (ready) resolve(ready[1]);
    });
    void ended.then(() => resolve(undefined));
  });
  if (!url) throw new Error(`Berth did not start:\n${(await stop()).stderr}`);
  return { url, api: new Client(url), storage, child, output, stop };
}

export type RunningBerth = Awaited<ReturnType<typeof startBerth>>;
