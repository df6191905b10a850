import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { TOKEN } from '../../../libs/proxmox/test/stand-in';
import { Config } from '../src/config/config';
import { withDatabase } from '../src/database/database-server';
import { VERSION } from '../src/package-path';
import { berthForTest, runBerth, signIn, storageForTest } from './support';
import { readAll, samplePaths, standInForTest, storeSamples } from './support/sample-data';

/**
 * Each folder holds a release's backup, and what that release answered. A restore builds that release's
 * tables and then migrates them, so this covers an upgrade too. Never replace a released folder.
 */
const FIXTURES = join(import.meta.dirname, 'fixtures/stored-data');
const WITHOUT_HARDWARE = ['0.1.0', '0.2.0'];
const env = { BERTH_SECRET_KEY: 'the key of the stored-data fixtures only' };

test.runIf(process.env.BERTH_WRITE_FIXTURE)("writes this release's fixture", async () => {
  const { api, storage } = await berthForTest({ env });
  const token = await storeSamples(api, await standInForTest());
  const folder = join(FIXTURES, VERSION);
  mkdirSync(folder, { recursive: true });
  expect((await runBerth(['backup', join(folder, 'backup.jsonl.gz')], { ...storage.env, ...env })).code).toBe(
    0,
  );
  const answers = await readAll(api, samplePaths());
  writeFileSync(
    join(folder, 'answers.json.gz'),
    gzipSync(JSON.stringify({ token, liveSecret: TOKEN.secret, answers })),
  );
});

test('this release has a fixture', () => {
  expect(existsSync(join(FIXTURES, VERSION)), 'Run this file with BERTH_WRITE_FIXTURE=1.').toBe(true);
});

test.each(readdirSync(FIXTURES))('what release %s stored opens whole', async (release) => {
  const file = (name: string) => join(FIXTURES, release, name);
  const { token, liveSecret, answers } = JSON.parse(
    gunzipSync(readFileSync(file('answers.json.gz'))).toString(),
  );
  const storage = await storageForTest();
  expect(await runBerth(['restore', file('backup.jsonl.gz')], { ...storage.env, ...env })).toMatchObject({
    code: 0,
  });

  // The node that the fixture was connected to is long gone, and its port may be anybody's.
  const ownSecret = TOKEN.secret;
  TOKEN.secret = liveSecret;
  onTestFinished(() => void (TOKEN.secret = ownSecret));
  const { addresses, trust } = (await standInForTest()).endpoint;
  await withDatabase(new Config(storage.env), [], async (database) => {
    await database.query('UPDATE connections SET addresses = $1, trust = $2', [
      JSON.stringify(addresses),
      trust,
    ]);
    // So is the receiver of its webhook.
    await database.query("UPDATE cluster_watches SET due_at = now() + interval '1 day'");
  });

  const { api } = await berthForTest({ storage, env });
  expect(await readAll(api, Object.keys(answers))).toMatchObject(answers);
  if (WITHOUT_HARDWARE.includes(release)) {
    const { verdict, scenarios } = (await api.get('/clusters/rules/resilience')).body;
    expect(verdict.message).toContain('Not checked: Berth was not told where');
    expect(scenarios.map(({ grade }) => grade)).toContain('not-checked');
    expect(scenarios.map(({ grade }) => grade)).not.toContain('survives');
  }
  expect((await api.withToken(token).get('/clusters')).status).toBe(200);
  expect((await api.get('/clusters/pacemaker/history/3/undo')).body.steps).toHaveLength(1);
  expect((await signIn(api, 'operator')).status).toBe(200);
  expect((await api.post('/clusters/live/connection/sync')).body.failure).toBeNull();
  expect((await api.get('/clusters/pacemaker/export')).body.files['cib.xml']).toContain('example-only');
});
