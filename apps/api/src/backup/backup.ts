import { createWriteStream, existsSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { constants, createGzip } from 'node:zlib';
import { runChore } from '../chores/run-chore';
import type { Config } from '../config/config';
import { SetupError } from '../config/setup-error';
import { SecretBox } from '../secrets/secret-box';
import { configuredKey, keyFile } from '../secrets/secret-key';
import { verifyBackup } from './backup-file';

export const keyBeside = (backup: string): string => `${backup}.key`;

/** Writes a backup, and gives it its name only once it has been read back whole. */
export async function backUp(config: Config, file: string): Promise<void> {
  if (existsSync(file)) throw new SetupError(`${file} exists already. Give a new name.`);
  const draft = `${file}.${process.pid}.part`;
  try {
    await runChore(config, ['dump'], (lines) =>
      pipeline(
        lines,
        createGzip({ level: constants.Z_BEST_SPEED }),
        createWriteStream(draft, { mode: 0o600, flush: true }),
      ),
    );
    const { rows, keyIds } = await verifyBackup(draft);
    await rename(draft, file);
    console.log(`Wrote ${rows} rows to ${file}.`);
    if (keyIds.length > 0) await handOverKey(config, file, keyIds);
  } finally {
    await rm(draft, { force: true });
  }
}

/** The key stays out of the backup, so that the backup alone gives no credential away. */
async function handOverKey(config: Config, file: string, keyIds: string[]): Promise<void> {
  const key = await configuredKey(config);
  const lost = keyIds.filter((id) => !key || id !== new SecretBox(key).keyId);
  if (lost.length < keyIds.length && config.secretKey) {
    console.log("Its secrets are encrypted. To restore them, keep the server's BERTH_SECRET_KEY.");
  } else if (lost.length < keyIds.length) {
    await writeFile(keyBeside(file), `${key}\n`, { mode: 0o600, flush: true });
    console.log(
      `Its secrets are encrypted with the key in ${keyBeside(file)}. Keep both, in different places.`,
    );
  }
  if (lost.length === 0) return;
  throw new SetupError(
    `It has secrets that need a key which is not in ${config.secretKey ? 'BERTH_SECRET_KEY' : keyFile(config)}, and they cannot be restored without it. ` +
      "Run this with the server's key. If that is lost, store the secrets again and make another backup.",
  );
}
