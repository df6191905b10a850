import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { seeded } from '@berth/testing';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { damaged } from '../../test/fuzz/damage';
import { SetupError } from '../config/setup-error';
import { verifyBackup } from './backup-file';

const folder = await mkdtemp(join(tmpdir(), 'berth-test-'));
afterAll(() => rm(folder, { recursive: true }));

const HEADER = { format: 'berth-backup', version: 1, release: '0.1.0', createdAt: '', migrations: [] };
const BODY = [{ table: 'users', columns: ['name'] }, ['admin'], ['operator'], { rows: 2, keyIds: [] }];
const textOf = (lines: unknown[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');
const whole = gzipSync(textOf([HEADER, ...BODY]));

async function verify(bytes: Uint8Array) {
  await writeFile(join(folder, 'backup'), bytes);
  return verifyBackup(join(folder, 'backup'));
}

test('a whole backup passes, and one that is cut anywhere does not', async () => {
  expect(await verify(whole)).toMatchObject({ rows: 2 });
  for (let length = 0; length < whole.length; length++) {
    await expect(verify(whole.subarray(0, length))).rejects.toThrow('not a readable backup');
  }
});

test('only a line feed ends a line', async () => {
  const body = BODY.with(1, [`a\u2028b\u2029c${'é'.repeat(500_000)}`]);
  expect(await verify(gzipSync(textOf([HEADER, ...body])))).toMatchObject({ rows: 2 });
});

test('a lost row is noticed', async () => {
  await expect(verify(gzipSync(textOf([HEADER, ...BODY.toSpliced(1, 1)])))).rejects.toThrow('incomplete');
});

test.each([{ version: 2 }, { ...HEADER, migrations: ['Future9999999999999'] }])(
  "a newer release's backup is refused (%#)",
  async (header) => {
    await expect(verify(gzipSync(textOf([header, ...BODY])))).rejects.toThrow('newer release');
  },
);

test('damaged text gives a message, and never a crash', async () => {
  await fc.assert(
    fc.asyncProperty(damaged(textOf([HEADER, ...BODY])), async (text) => {
      await verify(gzipSync(text)).catch((error) => expect(error).toBeInstanceOf(SetupError));
    }),
    seeded(100),
  );
});
