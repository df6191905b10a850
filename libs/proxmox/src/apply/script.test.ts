import { spawnSync } from 'node:child_process';
import { simulate } from '@berth/engine';
import { fail, maintain, move, NOW, putRule, request, separate } from '@berth/testing';
import { describe, expect, test } from 'vitest';
import { proxmox9, StandIn } from '../../test/stand-in';
import { readSnapshot } from '../read/snapshot';
import { planStep } from './plan';
import { scriptOf, scriptOfDraft } from './script';

async function read(state = proxmox9()) {
  const node = await StandIn.start(state);
  return (await readSnapshot(node.endpoint).finally(() => node.stop())).cluster;
}
const lab = await read();

const settled = (before, ...changes) =>
  simulate(before).step(changes, { now: NOW }).next.cluster as typeof lab;
function plan(before, ...changes) {
  const check = (rules) => simulate({ ...before, rules }).standing().droppedRules;
  return planStep({ before, changes, after: settled(before, ...changes) }, check);
}
const linesOf = (script: string) => script.replace(/^ha_wait\(\)[^]*?\n}\n/, '').split(' &&\n');
const lines = (before, ...changes) => linesOf(scriptOf(plan(before, ...changes)));
const online = (node) => ({ op: 'set-node-state', node, state: 'online' });

describe('in a shell', () => {
  const script = scriptOf(plan(settled(lab, maintain('pve3')), online('pve3'), move('vm:101', 'pve3')));
  const later = [
    'lrm pve3 (idle, watchdog standby, Mon Jan  4 18:00:00 2027)',
    'service vm:101 (pve3, started)',
    'service ct:200 (pve3, started)',
  ];

  /** `ha-manager status` gives `status` from the third sleep on. Each sleep counts as a minute. */
  function run(status: string[], failing = 'nothing') {
    const tools = `
      sleep() { echo sleep >&3; SECONDS=$((SECONDS + 60)); }
      ha-manager() {
        if [[ $1 != status ]]; then echo "$*" >&3; [[ $* != *${failing}* ]]
        elif ((SECONDS < 120)); then echo 'lrm pve3 (maintenance mode, x)'; echo 'lrm pve30 (active, x)'
        else echo '${status.join('\n')}'; fi
      }`;
    const { status: code, output } = spawnSync('bash', {
      input: `${tools}\n${script}`,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
      encoding: 'utf8',
    });
    return { code, log: output[3]!.trim().split('\n'), errors: output[2] };
  }

  test('a move waits until its target has left maintenance', () => {
    expect(run(later)).toEqual({
      code: 0,
      log: ['crm-command node-maintenance disable pve3', 'sleep', 'sleep', 'crm-command migrate vm:101 pve3'],
      errors: '',
    });
  });

  test('nothing follows an error', () => {
    expect(run(later, 'disable')).toMatchObject({
      code: 1,
      log: ['crm-command node-maintenance disable pve3'],
    });
  });

  test('nothing follows a wait that is in vain', () => {
    const { code, log, errors } = run([]);
    expect([code, errors]).toEqual([1, expect.stringContaining('Stopped')]);
    expect(log.filter((line) => line.includes('migrate'))).toEqual([]);
  });
});

test('a step ends once the manager reports what was previewed', () => {
  expect(lines(lab, maintain('pve3'))).toEqual([
    'ha-manager crm-command node-maintenance enable pve3',
    "ha_wait 'lrm pve3 (maintenance mode'",
    expect.stringMatching(/^ha_wait 'service ct:200 \(pve[12], started\)'$/),
  ]);
  expect(lines(lab, request('vm:102', 'disabled')).at(-1)).toBe("ha_wait 'service vm:102 (pve1, disabled)'");
  expect(scriptOf(plan(lab, fail('pve3')))).toBe('');
});

test('a draft is one script, in which a stop follows the arrival of a move', () => {
  const moved = move('vm:102', 'pve3');
  expect(
    linesOf(scriptOfDraft([plan(lab, moved), plan(settled(lab, moved), request('vm:102', 'stopped'))])),
  ).toEqual([
    'ha-manager crm-command migrate vm:102 pve3',
    "ha_wait 'service vm:102 (pve3, started)'",
    'ha-manager set vm:102 --state stopped',
    "ha_wait 'service vm:102 (pve3, stopped)'",
  ]);
});

test('a first rule that separates waits until the manager knows the nodes', () => {
  const idle = settled(
    { ...lab, rules: [] },
    ...lab.resources.map(({ id }) => ({ op: 'delete-resource', resource: id })),
  );
  const adds = ['vm:100', 'vm:101'].map((id) => ({ op: 'add-resource', resource: { id } }));
  expect(lines(idle, ...adds, putRule(separate('apart', 'vm:100', 'vm:101'))).slice(1, 4)).toEqual([
    'ha-manager add vm:101 --state started',
    "ha_wait 'service vm:100 (.*, started)'",
    'ha-manager rules add resource-affinity apart --affinity negative --resources vm:100,vm:101',
  ]);
});

test('a node is shut down only once the moves have arrived', () => {
  expect(lines(lab, { op: 'shut-down-node', node: 'pve3', reboot: true }, move('ct:200', 'pve2'))).toEqual([
    'ha-manager crm-command migrate ct:200 pve2',
    "ha_wait 'service ct:200 (pve2, started)'",
    'pvesh create /nodes/pve3/status --command reboot',
  ]);
});

test('HA is armed before it is disarmed in another mode', () => {
  const disarm = (mode) => ({ op: 'set-options', options: { disarm: mode } });
  expect(lines(settled(lab, disarm('freeze')), disarm('ignore'))).toEqual([
    'ha-manager crm-command arm-ha',
    "ha_wait 'fencing \\(armed\\|standby\\)'",
    'ha-manager crm-command disarm-ha ignore',
    "ha_wait 'fencing disarmed'",
  ]);
});

test.each([
  ['vm:102', {}, ['qm migrate 102 pve2 --online --with-local-disks']],
  ['vm:102', { relocate: true }, ['qm shutdown 102', 'qm migrate 102 pve2', 'ssh root@pve2 qm start 102']],
  ['ct:200', {}, ['ssh root@pve3 pct migrate 200 pve2 --restart']],
])('%s outside HA moves by its own tool, on its own node (%o)', (id, how, expected) => {
  const before = settled(lab, { op: 'delete-resource', resource: id });
  const moved = plan(before, { op: 'move-guest', id, node: 'pve2', ...how });
  expect(linesOf(scriptOf(moved, { on: 'pve1' }))).toEqual(expected);
});
