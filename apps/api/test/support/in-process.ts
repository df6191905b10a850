import { DataSource } from 'typeorm';
import { openBerth } from '../../src/berth';
import { Config } from '../../src/config/config';
import { ADMIN_TOKEN } from './client';
import { createStorage } from './storage';

/** The application inside the test's own process, on new storage, for tests that reach its services or tables. */
export async function openInProcess(env: Record<string, string> = {}) {
  const storage = await createStorage();
  const config = new Config({
    BERTH_ADMIN_TOKEN: ADMIN_TOKEN,
    BERTH_LOG_LEVEL: 'error',
    ...storage.env,
    ...env,
  });
  const { app, close } = await openBerth(config);
  return { app, dataSource: app.get(DataSource), close: () => close().then(storage.remove) };
}
