import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Config } from '../config/config';

export const keyFile = ({ dataDir }: Config): string => join(dataDir, 'secret.key');

/** `BERTH_SECRET_KEY`, or else the key in the data folder, which the first start generates. */
export async function loadSecretKey(config: Config): Promise<string> {
  if (config.secretKey) return config.secretKey;
  if (!existsSync(keyFile(config))) await generateKey(config);
  return (await readFile(keyFile(config), 'utf8')).trim();
}

/** Linking a finished file into place never shows half a key, and never replaces another process's. */
async function generateKey(config: Config): Promise<void> {
  await mkdir(config.dataDir, { recursive: true, mode: 0o700 });
  const draft = `${keyFile(config)}.${randomUUID()}`;
  await writeFile(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
  try {
    await link(draft, keyFile(config));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    await rm(draft);
  }
}
