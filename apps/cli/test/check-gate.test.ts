import { exportFiles } from '@berth/formats';
import { location, proxmoxCluster, separate, together } from '@berth/testing';
import { expect, test } from 'vitest';
import { berth, folderOf } from './berth';

const on = { a: ['vm:100'], b: ['vm:101'], c: ['vm:102'] };
const filesWith = (...rules) => exportFiles(proxmoxCluster({ on, rules })).files;
const pin = (id, node) => location(`pin_${id.slice(3)}`, [id], { [node]: 0 }, { strict: true });
const check = (files, ...more) => berth(['check', folderOf(files), '--survive', '1', '--strict', ...more]);

test('a baseline lets its own faults pass, and no new one', () => {
  const old = [
    pin('vm:100', 'a'),
    together('pair', 'vm:101', 'vm:102'),
    separate('apart', 'vm:101', 'vm:102'),
  ];
  const baseline = ['--baseline', folderOf(filesWith(...old))];
  expect(check(filesWith(...old), ...baseline)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('info: As in the baseline: A failure of a strands vm:100.'),
  });
  const { status, stdout } = check(filesWith(...old, pin('vm:101', 'b')), ...baseline);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^error: A failure of b strands vm:101/m)]);
});

test('a baseline does not excuse what was not checked', () => {
  const { 'hardware.json': _statement, ...files } = filesWith(pin('vm:100', 'a'));
  expect(check(files, '--baseline', folderOf(files)).status).toBe(1);
});

test('an accepted risk is shown and passes, from a file or from its comment, and hides no other', () => {
  const accept = (text) => ['--accept', `${folderOf({ 'risks.txt': text })}/risks.txt`];
  const risks = accept('\uFEFF# On purpose\r\nvm:100  Its dongle is in a.\r\n');
  const shown = {
    status: 0,
    stdout: expect.stringContaining('The risk to vm:100 is accepted: Its dongle is in a.'),
  };
  expect(check(filesWith(pin('vm:100', 'a')), ...risks)).toMatchObject(shown);
  const resources = { 'vm:100': { comment: 'Accepted risk: Its dongle is in a.' } };
  expect(
    check(exportFiles(proxmoxCluster({ on, resources, rules: [pin('vm:100', 'a')] })).files),
  ).toMatchObject(shown);

  expect(check(filesWith(pin('vm:100', 'a'), pin('vm:101', 'b')), ...risks).status).toBe(1);
  expect(check(filesWith(), ...accept('vm:100\n'))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('risks.txt:1: error: Give the reason after vm:100.'),
  });
});

test('a guest that is not in the snapshot yet fails nothing by itself, but its rules count', () => {
  const adding = (files) => ({
    ...files,
    'resources.cfg': `${files['resources.cfg']}\nvm: 200\n\tstate started\n`,
  });
  expect(check(adding(filesWith()))).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('The snapshot lacks vm:200.'),
  });
  expect(check(adding(filesWith(pin('vm:200', 'a')))).stdout).toContain(
    'error: A failure of a strands vm:200.',
  );
});

test('--markdown lists the findings, with names as text', () => {
  const rule = { ...pin('vm:100', 'a'), id: 'pin__it' };
  const { status, stdout } = check(filesWith(rule), '--markdown');
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /^## Berth check\n\n\*\*Failed: 2 errors, 0 warnings\.\*\*\n\n### Errors\n\n- A failure of a .*pin\\_\\_it/,
  );
});
