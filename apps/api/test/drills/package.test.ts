import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { packagePath } from '../../src/package-path';
import { berthForTest } from '../support/for-test';

const scratch = mkdtempSync(join(tmpdir(), 'berth-package-'));
afterAll(() => rmSync(scratch, { recursive: true }));

/** Without what the test runner and an enclosing npm script have set. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(NODE_ENV|VITEST.*|npm_(package|lifecycle|config_local).*)$/.test(name),
  ),
);
const npm = (cwd: string, ...args: string[]) =>
  execFileSync('npm', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

function tarball() {
  npm(packagePath(), 'pack', '--pack-destination', scratch);
  return join(
    scratch,
    readdirSync(scratch).find((file) => file.endsWith('.tgz')),
  );
}

test.each([
  ['a tarball', tarball],
  ['a git URL', () => `git+${pathToFileURL(packagePath()).href}`],
])('installed from %s, berth serves the API, its workers and the dashboard', async (from, source) => {
  const project = join(scratch, from);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{}');
  npm(project, 'install', '--engine-strict', '--no-audit', '--no-fund', source());

  const env = { BERTH_DATA_DIR: join(project, 'data'), DATABASE_URL: '' };
  const { api } = await berthForTest({
    command: join(project, 'node_modules/.bin/berth'),
    storage: { env, remove: async () => {} },
  });
  const page = (await api.get('//')).body;
  expect((await api.get(`/${/src="([^"]+\.js)"/.exec(page)[1]}`)).headers.get('content-type')).toContain(
    'javascript',
  );
  expect((await api.get('//api/docs/swagger-ui-bundle.js')).status).toBe(200);
  for (const { id } of (await api.get('/examples')).body.items) {
    expect((await api.post('/clusters', { name: id, example: id })).status).toBe(201);
    expect((await api.get(`/clusters/${id}/resilience?failures=1`)).body.scenarios.length).toBeGreaterThan(1);
    expect((await api.post(`/clusters/${id}/rescue`, { changes: [] })).status).toBe(200);
  }

  const licences = (folder: string) =>
    readFileSync(join(project, 'node_modules/berth-ha/dist', folder, 'THIRD-PARTY-LICENSES.txt'), 'utf8');
  expect(licences('server')).toContain('@nestjs/core');
  expect(licences('web')).toContain('react-dom');
});
