import { onTestFinished } from 'vitest';
import { startBerth, type StartOptions } from './server';
import { createStorage } from './storage';

/** Storage that is removed when the running test ends. */
export async function storageForTest(serverUrl?: string) {
  const storage = await createStorage(serverUrl);
  onTestFinished(storage.remove);
  return storage;
}

/** A server that is killed when the running test ends. */
export async function berthForTest(options?: StartOptions) {
  const berth = await startBerth(options);
  onTestFinished(async () => {
    await berth.stop('SIGKILL');
  });
  return berth;
}
