import { exportFiles } from '@berth/formats';
import { proxmoxCluster } from '@berth/testing';
import { expect, test } from 'vitest';
import { berth, berthJson, folderOf, GROUPS_EXAMPLE, RULES_EXAMPLE } from './berth';

const preview = (words: string, example = RULES_EXAMPLE) => ['preview', example, ...words.split(' ')];

test('a failure shows the moves, what is stranded and why, and what HA does not move', () => {
  const { status, stdout, stderr } = berth(preview('--fail pve1 --explain db-primary --where 115'));
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(/^--fail pve1: 6 moves, 1 stranded\.\n/);
  expect(stdout).toMatch(/vm:133 \(mail\) +pve1 +pve2 +recovery/);
  expect(stdout).toMatch(/vm:110 \(db-primary\) is stranded on pve1.*databases-apart/);
  expect(stdout).toContain('Down with pve1: vm:123 (k8s-worker-1)');
  expect(stdout).toMatch(/pve3 +refused.*db-primary-storage/);
  expect(stdout).toMatch(/pve2 +yes +ct:116 would move with it/);
});

test('--exit-code tells trouble from none, and one move beforehand prevents it', () => {
  expect(berth(preview('--fail pve1 --exit-code')).status).toBe(1);
  expect(berth(preview('--move db-replica=pve3 --then --fail pve1 --exit-code')).status).toBe(0);
});

test('several steps end with what did not come back', () => {
  const { stdout } = berth(preview('--maintenance pve3 --then --online pve3 --stop wiki'));
  const [steps, end] = stdout.split('Not as at the start');
  expect(steps).toMatch(/Step 2, .*Other changes.*ct:135 \(wiki\) +running on pve2 +stopped on pve2/s);
  expect(end).toMatch(/vm:115 \(checkout\) +running on pve3 +running on pve5/);
  expect(end).not.toContain('vm:132');
});

test('--rules replaces every rule', () => {
  const rules = 'node-affinity: wiki-home\n\tnodes pve5\n\tresources ct:135\n';
  const { steps } = berthJson(preview('--rules - --then --fail pve1'), rules);
  expect(steps[0].moves).toMatchObject([{ resource: 'ct:135', to: 'pve5', action: 'relocate' }]);
  // Without its strict rule, the database is sent to a node that has no replica of it.
  expect(steps[1].placement['vm:110'].state).toBe('error');
});

test('what cannot start or move is told with its cause, and a replica with its loss', () => {
  const told = (words) => berth(preview(words, 'examples/proxmox-9-hardware')).stdout;
  const failure = told('--fail pve2 --explain proxy');
  expect(failure).toMatch(/ct:102 \(proxy\) is in error.*its disk is on local-lvm of pve2/);
  expect(failure).toMatch(/pve3 +possible.*Cannot start here: its disk is on local-lvm of pve2/);
  expect(told('--maintenance pve3')).toMatch(
    /2 retried for ever.*Moves that fail.*its ISO is on local of pve3/s,
  );
  expect(told('--where transcoder')).toMatch(/pve3 +by a restart +Its PCI mapping gpu cannot move live/);
  expect(told('--move build=pve2')).toMatch(/vm:121 \(build\) +pve1 +pve2 +live/);
  expect(berth(preview('--move db-replica=pve3 --then --fail pve1')).stdout).toContain(
    'may lose up to 5 minutes of data',
  );
});

test('a reboot freezes the guests under the default policy, and a shutdown recovers them', () => {
  const router = (words) =>
    berthJson(preview(words, GROUPS_EXAMPLE)).steps.map(({ placement }) => placement['vm:100']);
  const policy = '--set shutdown-policy=conditional';
  expect(router(`${policy} --reboot hv1 --then --online hv1`)).toEqual([
    { nodes: ['hv1'], state: 'stranded' },
    { nodes: ['hv1'], state: 'running' },
  ]);
  expect(router(`${policy} --shut-down hv1`)).toEqual([{ nodes: ['hv3'], state: 'running' }]);
});

test('a cluster that never settles is trouble', () => {
  // Each of a pair fails where the other runs.
  const { status, stdout } = berth(
    preview('--fail-start checkout=pve3 --fail-start checkout-cache=pve5 --exit-code'),
  );
  expect([status, stdout]).toEqual([1, expect.stringContaining('the cluster never settles')]);
});

test('a refused move names its blocker', () => {
  expect(berth(preview('--move 100=pve4')).stdout).toMatch(
    /1 move refused.*cannot move to pve4.*firewalls-apart/s,
  );
});

test('groups migrate without a move, and other changes come from options or from JSON', () => {
  const changes = JSON.stringify([{ op: 'set-resource-state', resource: 'ct:206', state: 'ignored' }]);
  const words =
    '--migrate-groups --set rebalance-on-start=0 --changes - --then --fail-start terminal-server=hv2';
  const { steps } = berthJson(preview(words, GROUPS_EXAMPLE), changes);
  expect(steps[0]).toMatchObject({ moves: [], placement: { 'ct:206': { state: 'ignored' } } });
  expect(steps[1].moves[0]).toMatchObject({ resource: 'vm:204', reason: { code: 'start-failed' } });
});

test('with configuration alone it warns, and does not vouch for the result', () => {
  const files = ['rules.cfg', 'resources.cfg'].map((name) => `${RULES_EXAMPLE}/${name}`);
  const { status, stdout, stderr } = berth(['preview', ...files, '--exit-code']);
  expect(status).toBe(1);
  expect(stdout).toContain('nothing moves');
  expect(stderr).toContain('No file lists the nodes');
});

test.each([
  [preview('--fail pve9'), 'no node "pve9"'],
  [preview('--move 100'), 'takes resource=node'],
  [preview('--set scheduler=clever'), 'scheduler'],
  [preview(`--rules ${RULES_EXAMPLE}/resources.cfg`), 'rules and nothing else'],
  [preview('--now soon'), '2027-01-31'],
  [preview('--fial pve1'), 'Did you mean --fail'],
  [['preview', 'absent.cfg'], 'Cannot read absent.cfg: no such file'],
])('%j is refused', (args, cause) => {
  expect(berth(args)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
});

test("users' text cannot steer the terminal", () => {
  const name = 'a\u001b[2J\u009b\u202eb';
  const cluster = proxmoxCluster({ on: { a: ['vm:100'], b: [], c: [] }, resources: { 'vm:100': { name } } });
  const folder = folderOf({ ...exportFiles(cluster).files, [`${name}.cfg`]: 'vm: 101\n' });
  const [text, json] = [berth(['preview', folder, '--fail', 'a']), berth(['check', folder, '--json'])];
  expect(text.stdout).toContain('vm:100 (a\\u001b[2J\\u009b\\u202eb)');
  expect(JSON.parse(json.stdout).files).toContain(`${folder}/${name}.cfg`);
  expect((text.stdout + text.stderr + json.stdout).replaceAll('\n', '')).toMatch(/^[ -~]+$/);
});

test.each(['preview', 'check'])('the help of %s has examples and exit codes', (command) => {
  expect(berth([command, '--help'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Examples:.*Exit codes:/s),
  });
});
