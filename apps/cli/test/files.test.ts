import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { COLLECTING } from '@berth/model';
import { expect, test } from 'vitest';
import { berth, berthJson, folderOf } from './berth';

const ETC_PVE = {
  '.members': '{"nodename":"a","version":3,"nodelist":{"a":{"online":1},"b":{"online":1},"c":{"online":1}}}',
  'ha/resources.cfg': 'ct: 100\n',
  'nodes/a/lxc/100.conf': 'rootfs: local-lvm:vm-100-disk-0\n',
  'priv/shadow.cfg': 'vm: 101\n',
  'storage.cfg': 'lvmthin: local-lvm\n',
  'user.cfg': 'group:admins:root@pam::\n',
};

const stateAfterFailure = (path) =>
  berthJson(['preview', path, '--fail', 'a']).steps[0].placement['ct:100'].state;

test('/etc/pve is read down to its guests, and what is passed over is named', () => {
  const folder = folderOf({ ...ETC_PVE, 'old/resources.cfg': 'ct: 100\n\tstate stopped\n' });
  symlinkSync('nodes/a/lxc', join(folder, 'lxc'));
  expect(stateAfterFailure(folder)).toBe('error');
  const { files, findings } = berthJson(['check', folder]);
  expect(files.map((path) => path.slice(folder.length + 1))).toEqual([
    '.members',
    'ha/resources.cfg',
    'nodes/a/lxc/100.conf',
    'storage.cfg',
  ]);
  expect(findings.find(({ code }) => code === 'passed-over').message).toBe(
    `Passed over lxc/, old/, priv/ and user.cfg in ${folder}/.`,
  );
});

test('an archive is read from a file and from standard input', () => {
  const archive = join(folderOf({}), 'pve.tar.gz');
  execFileSync('tar', ['-czf', archive, '-C', folderOf(ETC_PVE), '.']);
  expect(stateAfterFailure(archive)).toBe('error');
  expect(berthJson(['check', '-'], readFileSync(archive)).files).toHaveLength(4);
});

test("a folder's rules.cfg.txt in UTF-16 is checked", () => {
  const rules = 'node-affinity: home\n\tnodes a\n\tresources ct:100\n\tstrict yes\n';
  const folder = folderOf({ ...ETC_PVE, 'rules.cfg.txt': Buffer.from(`\uFEFF${rules}`, 'utf16le') });
  expect(berth(['check', folder])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('rules.cfg.txt:4'),
  });
});

test('collect prints the command as it is', () => {
  expect(berth(['collect']).stdout).toBe(`${COLLECTING.proxmox.command}\n`);
});
