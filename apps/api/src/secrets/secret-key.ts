import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Logger } from '@nestjs/common';
import type { DataSource } from 'typeorm';
import type { Config } from '../config/config';
import { SetupError } from '../config/setup-error';
import { keyIdOf, SecretBox } from './secret-box';

export const keyFile = ({ dataDir }: Config): string => join(dataDir, 'secret.key');

export const newKey = (): string => randomBytes(32).toString('hex');

/** `BERTH_SECRET_KEY`, or else the key in the data folder, if there is one. */
export async function configuredKey(config: Config): Promise<string | undefined> {
  return config.secretKey ?? readKeyFile(keyFile(config));
}

/** A key is generated only while nothing is encrypted, so that a lost one is noticed. */
export async function openSecretBox(config: Config, database: DataSource): Promise<SecretBox> {
  const [file, logger] = [keyFile(config), new Logger('Secrets')];
  const sealed = await database.query<{ start: string }[]>(
    `SELECT left(secrets, 32) AS start FROM clusters WHERE secrets IS NOT NULL
     UNION SELECT left(token_secret, 32) FROM connections
     UNION SELECT left(destination, 32) FROM notifications`,
  );
  if (!(await configuredKey(config))) {
    if (sealed.length > 0 || existsSync(file)) {
      throw new SetupError(
        `${file} is ${existsSync(file) ? 'empty' : 'missing'}. It holds the key to the stored secrets. ` +
          `Put the key back, or set BERTH_SECRET_KEY to it. If it is lost, run "openssl rand -hex 32 > ${file}", ` +
          "then import each Pacemaker cluster again, and enter each connection's token and each notification again.",
      );
    }
    await createKeyFile(file, newKey());
    const advice = `Generated ${file}. Any other process on this database needs its text as BERTH_SECRET_KEY.`;
    if (config.databaseUrl) logger.warn(advice);
  }
  const box = new SecretBox((await configuredKey(config))!);
  if (sealed.some(({ start }) => keyIdOf(start) !== box.keyId))
    logger.error('Some secrets were encrypted with another key. Put that key back, or store them again.');
  return box;
}

/** Undefined if the file is missing or empty. */
export async function readKeyFile(file: string): Promise<string | undefined> {
  return existsSync(file) ? (await readFile(file, 'utf8')).trim() || undefined : undefined;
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
