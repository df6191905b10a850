import { createWriteStream, existsSync } from 'node:fs';
import { copyFile, rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { runChore } from '../chores/run-chore';
import type { Config } from '../config/config';
import { SetupError } from '../config/setup-error';
import { keyFile } from '../secrets/secret-key';
import { verifyBackup } from './backup-file';

export const keyBeside = (backup: string): string => `${backup}.key`;

/** Writes a backup, and gives it its name only once it has been read back whole. */
export async function backUp(config: Config, file: string): Promise<void> {
  if (existsSync(file)) throw new SetupError(`${file} exists already. Give a new name.`);
  const draft = `${file}.${process.pid}.part`;
  try {
    await runChore(config, ['dump'], (lines) =>
      pipeline(lines, createGzip(), createWriteStream(draft, { mode: 0o600, flush: true })),
    );
    const { rows, keyIds } = await verifyBackup(draft);
    await rename(draft, file);
    console.log(`Wrote ${rows} rows to ${file}.`);
    if (keyIds.length > 0) await handOverKey(config, file);
  } finally {
    await rm(draft, { force: true });
  }
}

/** The key stays out of the backup, so that the backup alone gives no credential away. */
async function handOverKey(config: Config, file: string): Promise<void> {
  if (config.secretKey || !existsSync(keyFile(config))) {
    return console.log("Its secrets are encrypted. To restore them, keep the server's BERTH_SECRET_KEY.");
  }
  await copyFile(keyFile(config), keyBeside(file));
  console.log(
    `Its secrets are encrypted with the key in ${keyBeside(file)}. Keep both, in different places.`,
  );
}
