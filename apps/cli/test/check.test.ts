import { exportFiles } from '@berth/formats';
import { location, proxmoxCluster, separate, together } from '@berth/testing';
import { omit } from 'es-toolkit';
import { expect, test } from 'vitest';
import { berth, berthJson, folderOf, GROUPS_EXAMPLE, RULES_EXAMPLE } from './berth';

const on = { a: ['vm:100'], b: ['vm:101'], c: ['vm:102'] };
const filesWith = (...rules) => omit(exportFiles(proxmoxCluster({ on, rules })).files, ['hardware.json']);

test.each([RULES_EXAMPLE, GROUPS_EXAMPLE])('%s passes without a warning', (example) => {
  expect(berthJson(['check', example, '--strict'])).toMatchObject({
    passed: true,
    findings: [],
  });
});

test('a file that Proxmox would read differently fails, by file and line', () => {
  const folder = folderOf({
    ...filesWith(),
    'rules.cfg': 'node-affinity: home\n\tnodes a\n\tresources vm:100\n\tstrict yes\n',
  });
  const { status, stdout } = berth(['check', folder]);
  expect(status).toBe(1);
  expect(stdout).toContain(`${folder}/rules.cfg:4: error: `);
  expect(stdout).toContain('Failed: 1 error, 0 warnings.');
});

test('dropped rules fail', () => {
  const folder = folderOf(
    filesWith(together('pair', 'vm:100', 'vm:101'), separate('apart', 'vm:100', 'vm:101')),
  );
  expect(berth(['check', folder])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('drops apart and pair'),
  });
});

test('--survive names each failure that the cluster does not survive', () => {
  const { status, stdout } = berth(['check', RULES_EXAMPLE, '--survive', '1']);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^error: A failure of pve1 strands vm:110\. vm:110 \(db-primary\) is stranded/m);
  expect(berth(['check', GROUPS_EXAMPLE, '--survive', '2']).stdout).toContain(
    'A failure of hv1 and hv2 loses quorum.',
  );
});

test('--survive does not pass on assumptions, or for want of nodes to fail', () => {
  const codes = (...args) => berthJson(['check', ...args]).findings.map(({ code }) => code);
  expect(codes(`${GROUPS_EXAMPLE}/resources.cfg`, '--survive', '1')).toContain('survival-unknown');
  expect(codes(GROUPS_EXAMPLE, '--survive', '4')).toContain('survival-unknown');
});

test('--survive does not pass until it knows where the guests can run, or is told that they run anywhere', () => {
  const check = (...more) => berth(['check', folderOf(filesWith()), '--survive', '1', ...more]);
  expect(check()).toMatchObject({ status: 1, stdout: expect.stringContaining('error: Not checked') });
  expect(check('--guests-run-anywhere').status).toBe(0);
});

test('--survive fails a guest whose disk is on one node, whatever is stated', () => {
  const folder = folderOf({
    ...filesWith(),
    'storage.cfg': 'lvmthin: local-lvm\n\tthinpool data\n\tvgname pve\n',
    'nodes/a/qemu-server/100.conf': 'scsi0: local-lvm:vm-100-disk-0,size=8G\n',
  });
  expect(
    berth([
      'check',
      folder,
      `${folder}/nodes/a/qemu-server/100.conf`,
      '--survive',
      '1',
      '--guests-run-anywhere',
    ]),
  ).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/leaves vm:100 in error\..*its disk is on local-lvm of a\./),
  });
});

test('configuration alone passes with warnings, which --strict does not allow', () => {
  const files = filesWith(location('home', ['vm:102'], { a: 0 }), separate('apart', 'vm:100', 'vm:101'));
  const folder = folderOf({ 'rules.cfg': files['rules.cfg'], 'resources.cfg': files['resources.cfg'] });
  expect(berth(['check', folder]).status).toBe(0);
  expect(berth(['check', folder, '--strict']).status).toBe(1);
});

test('a broken file in a folder is never passed over', () => {
  const folder = folderOf({ ...filesWith(), 'rules.cfg': 'to do\n' });
  expect(berth(['check', folder])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('rules.cfg:1: error'),
  });
  expect(berthJson(['check', folder]).error.code).toBe('unreadable-files');
});

test('an empty folder does not pass', () => {
  expect(berth(['check', folderOf({})])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no cluster files'),
  });
});
