import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Logger } from '@nestjs/common';
import type { Config } from '../config/config';

export const keyFile = ({ dataDir }: Config): string => join(dataDir, 'secret.key');

/** `BERTH_SECRET_KEY`, or else the key in the data folder, which the first start generates. */
export async function loadSecretKey(config: Config): Promise<string> {
  if (config.secretKey) return config.secretKey;
  const file = keyFile(config);
  if (!existsSync(file)) {
    await createKeyFile(file, randomBytes(32).toString('hex'));
    const advice = `Generated ${file}. Any other process on this database needs its text as BERTH_SECRET_KEY.`;
    if (config.databaseUrl) new Logger('Secrets').warn(advice);
  }
  return readKeyFile(file);
}

export async function readKeyFile(file: string): Promise<string> {
  return (await readFile(file, 'utf8')).trim();
}

/** Does nothing if the file exists. Linking a finished file into place never shows half a key. */
export async function createKeyFile(file: string, key: string): Promise<void> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${randomUUID()}`;
  await writeFile(draft, `${key}\n`, { mode: 0o600, flush: true });
  try {
    await link(draft, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    await rm(draft);
  }
}
