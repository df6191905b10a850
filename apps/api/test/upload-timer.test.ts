import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { uploadTimerCommands } from '@berth/model';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../src/package-path';
import { sharedBerth, uniqueName } from './support';

const api = sharedBerth();

const CIB = readFileSync(packagePath('examples/pacemaker-database/cib.xml'), 'utf8');
const PACEMAKER = { 'bin/cibadmin': `#!/bin/sh\ncat "$ROOT/cib.xml"`, 'cib.xml': CIB };
const ROWS = [
  ...['pve1', 'pve2', 'pve3'].map((node) => ({ type: 'node', node, status: 'online' })),
  { type: 'qemu', vmid: 100, node: 'pve1', status: 'running' },
];
const PROXMOX = {
  'bin/pvesh': `#!/bin/sh\n[ "$2" = /cluster/resources ] && echo '${JSON.stringify(ROWS)}'`,
  'bin/pveversion': '#!/bin/sh\necho pve-ha-manager: 5.1.3',
  'etc/pve/ha/resources.cfg': 'vm: 100\n',
};

/** Pastes a new token's lines into the shell of a made-up node, whose files are below a folder of its own. */
async function setUp(manager, clusterFiles, nodeFiles, changeSecret = (secret) => secret) {
  const cluster = uniqueName('timer');
  await api.post('/clusters', { name: cluster, files: clusterFiles });
  const { secret } = (await api.post('/tokens', { name: cluster, role: 'uploader', clusters: [cluster] }))
    .body;
  const root = mkdtempSync(join(tmpdir(), 'berth-node-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const tools = {
    'bin/systemctl': '#!/bin/sh\necho systemctl "$@"',
    'usr/local/sbin/.keep': '',
    'etc/systemd/system/.keep': '',
  };
  for (const [name, text] of Object.entries<string>({ ...tools, ...nodeFiles })) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text, { mode: 0o755 });
  }
  const run = (input: string) =>
    new Promise<{ failed: boolean; output: string }>((resolve) => {
      const env = { ROOT: root, PATH: `${root}/bin:${process.env.PATH}` };
      execFile('bash', { env }, (error, stdout, stderr) =>
        resolve({ failed: error !== null, output: stdout + stderr }),
      ).stdin!.end(input);
    });
  const lines = uploadTimerCommands({ manager, origin: api.url, cluster, secret: changeSecret(secret) });
  const pasted = await run(lines.replace(/\/(etc\/(pve|systemd)|usr\/local)/g, `${root}$&`));
  const read = async (what: string) => (await api.get(`/clusters/${cluster}/${what}`)).body;
  return { pasted, read, root, script: join(root, 'usr/local/sbin/berth-upload'), run };
}

test('a Pacemaker node keeps its cluster fresh, and only a change enters the history', async () => {
  const { pasted, read, root, script, run } = await setUp('pacemaker', { 'cib.xml': CIB }, PACEMAKER);
  expect(pasted).toEqual({
    failed: false,
    output: expect.stringContaining('systemctl enable --now berth-upload.timer'),
  });
  expect(statSync(script).mode & 0o077).toBe(0);
  expect([(await read('state')).revision, (await read('history')).items.length]).toEqual([2, 1]);

  const ban = '<rsc_location id="new-ban" rsc="reports" node="db2" score="-INFINITY"/>';
  writeFileSync(join(root, 'cib.xml'), CIB.replace('</constraints>', `${ban}$&`));
  expect((await run(script)).failed).toBe(false);
  expect((await read('rules')).items.map(({ id }) => id)).toContain('new-ban');
  expect((await read('history')).items).toHaveLength(2);
});

test('a Proxmox node sends the archive that it collects', async () => {
  const files = { 'resources.cfg': 'vm: 100\n', 'resources.json': JSON.stringify(ROWS) };
  const { pasted, read } = await setUp('proxmox', files, PROXMOX);
  expect(pasted.failed, pasted.output).toBe(false);
  expect((await read('options')).release).toBe('5.1.3');
});

test('no timer starts if the first upload fails, and the cause is shown', async () => {
  const { pasted } = await setUp('pacemaker', { 'cib.xml': CIB }, PACEMAKER, (secret) => secret.slice(1));
  expect(pasted).toEqual({ failed: true, output: expect.stringContaining('401') });
  expect(pasted.output).not.toContain('systemctl');
});
