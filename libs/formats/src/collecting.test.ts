import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { COLLECTING } from '@berth/model';
import { mapKeys, omit } from 'es-toolkit';
import { expect, test } from 'vitest';
import { importFiles } from '.';
import { EQUIPPED, ETC_PVE, folderOf, PVEVERSION, REPLIES } from '../test/hardware';
import { CLEAN } from '../test/samples';

const MORE = {
  'ha/rules.cfg': CLEAN,
  'datacenter.cfg': 'http_proxy: http://me:SEK-proxy@proxy\ncrs: ha=static\n',
  'corosync.conf':
    'totem {\n  key: SEK-totem\n}\nnodelist {\n' +
    ['a', 'b', 'c'].map((name) => `  node {\n    name: ${name}\n    quorum_votes: 2\n  }\n`).join('') +
    '}\n',
  'priv/shadow.cfg': 'me:SEK-shadow:\n',
};
const STATUS = { manager_status: { node_status: { a: 'online', b: 'maintenance', c: 'unknown' } } };

/** Pastes the command into a shell on a made-up node, whose pvesh fails for any path without a reply. */
function collect(replies) {
  const root = folderOf({
    ...mapKeys({ ...ETC_PVE, ...MORE }, (_, name) => `etc/pve/${name}`),
    ...Object.fromEntries(
      Object.entries(replies).map(([path, reply]) => [`api${path}`, JSON.stringify(reply)]),
    ),
    'bin/pvesh': '#!/bin/sh\necho "$2" >> "$HOME/asked"\ncat "$HOME/api$2"\n',
    'bin/pveversion': `#!/bin/sh\ncat <<'END'\n${PVEVERSION}END\n`,
    'tmp/.keep': '',
  });
  const { status, stderr } = spawnSync('sh', {
    input: COLLECTING.proxmox.command.replace('/etc/pve', join(root, 'etc/pve')),
    env: { HOME: root, TMPDIR: join(root, 'tmp'), PATH: `${join(root, 'bin')}:${process.env.PATH}` },
    encoding: 'utf8',
  });
  expect(readdirSync(join(root, 'tmp'))).toEqual(['.keep']);
  const asked = readFileSync(join(root, 'asked'), 'utf8');
  return { status, stderr, asked, path: COLLECTING.proxmox.file.replace('~', root) };
}

const importArchive = (path) => importFiles({ archive: { base64: readFileSync(path, 'base64') } });

test('the archive gives what all the files do, holds no secret, and waits for no node that is down', () => {
  const { status, stderr, asked, path } = collect({
    ...REPLIES,
    '/cluster/ha/status/manager_status': STATUS,
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(asked).not.toContain('/nodes/c');
  expect(gunzipSync(readFileSync(path)).toString()).not.toMatch(/SEK-|BC:24/);
  expect(statSync(path).mode & 0o077).toBe(0);

  const { cluster, findings } = importArchive(path);
  expect(cluster).toEqual(importFiles({ ...EQUIPPED, ...MORE, status: JSON.stringify(STATUS) }).cluster);
  expect(findings.map(({ code }) => code)).toEqual(['files-read']);
});

test('a node that does not answer is named, and the rest is collected', () => {
  const { status, stderr, path } = collect(omit(REPLIES, ['/nodes/a/status']));
  expect(status).toBe(0);
  expect(stderr).toContain('Could not read /nodes/a/status');
  expect(importArchive(path).cluster.nodes.map(({ bridges }) => bridges?.length)).toEqual([
    undefined,
    2,
    undefined,
  ]);
});

test('without the list of guests there is no archive', () => {
  const { status, path } = collect({});
  expect(status).not.toBe(0);
  expect(statSync(path, { throwIfNoEntry: false })).toBeUndefined();
});
