import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/package-path';
import { berthForTest, storageForTest } from '../support/for-test';
import { runBerth } from '../support/server';

const refusal = (words: string) => ({ code: 2, stderr: expect.stringContaining(words) });

test('a lost key is noticed, is never handed over wrong, and can be put back or replaced', async () => {
  const storage = await storageForTest('');
  const [keyFile, backup] = ['secret.key', 'backup.gz'].map((name) => join(storage.env.BERTH_DATA_DIR, name));
  const first = await berthForTest({ storage });
  await first.api.post('/clusters', { name: 'db', example: 'pacemaker-database' });
  await first.stop();
  const key = readFileSync(keyFile);

  rmSync(keyFile);
  expect(await runBerth(['serve'], storage.env)).toMatchObject(refusal('secret.key is missing'));
  expect(existsSync(keyFile)).toBe(false);
  writeFileSync(keyFile, '\n');
  expect(await runBerth(['serve'], storage.env)).toMatchObject(refusal('secret.key is empty'));

  writeFileSync(keyFile, 'a new key, in place of the one that was lost');
  expect(await runBerth(['backup', backup], storage.env)).toMatchObject(
    refusal('need a key which is not in'),
  );
  expect([existsSync(backup), existsSync(`${backup}.key`)]).toEqual([true, false]);

  const elsewhere = await storageForTest('');
  expect(await runBerth(['restore', backup], elsewhere.env)).toMatchObject(refusal('--without-key'));
  expect(await runBerth(['restore', backup, '--without-key'], elsewhere.env)).toMatchObject({ code: 0 });
  const restored = await berthForTest({ storage: elsewhere });
  expect(restored.output.stderr).toContain('encrypted with another key');
  expect((await restored.api.get('/clusters/db/state')).body.code).toBe('wrong-secret-key');
  const files = { 'cib.xml': readFileSync(packagePath('examples/pacemaker-database/cib.xml'), 'utf8') };
  expect((await restored.api.put('/clusters/db/files', { files })).status).toBe(200);
  expect((await restored.api.get('/clusters/db/export')).body.files['cib.xml']).toContain('example-only');

  writeFileSync(keyFile, key);
  const { api } = await berthForTest({ storage });
  expect((await api.get('/clusters/db/export')).body.files['cib.xml']).toContain('example-only');
});
