import { execFile, spawnSync } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { pcmk } from '@berth/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { berthForTest } from '../support/for-test';

const NODES = ['node1', 'node2', 'node3'];
const CLUSTER = '/clusters/lab';

/** Corosync and Pacemaker on three nodes, each in namespaces of its own. */
async function startLab() {
  const PACEMAKER_LAB = mkdtempSync(join(tmpdir(), 'berth-lab-'));
  chmodSync(PACEMAKER_LAB, 0o755);
  const lab = async (...args: string[]) => {
    const options = { env: { ...process.env, PACEMAKER_LAB }, cwd: '/', timeout: 180_000 };
    return (await promisify(execFile)(join(import.meta.dirname, 'pacemaker-lab.sh'), args, options)).stdout;
  };
  onTestFinished(async () => {
    await lab('down');
    rmSync(PACEMAKER_LAB, { recursive: true });
  });
  await lab('up');
  return { lab, paste: (node: string, command: string) => lab('on', node, 'bash', '-c', command) };
}

/** Each running primitive with its nodes, and a star after the node on which it is promoted. */
function runningIn(crmMonXml: string) {
  const found = [
    ...crmMonXml.matchAll(/<resource id="([^":]+)[^>]* role="(\w+)"[^>]*[^/]>\s*<node name="(\w+)"/g),
  ];
  return found.map(([, id, role, node]) => `${id} ${node}${/Promoted|Master/.test(role) ? '*' : ''}`).sort();
}

function predictedIn({ placement }) {
  return Object.entries(placement)
    .flatMap(([id, { nodes, promoted }]) =>
      nodes.map((node) => `${id} ${node}${promoted?.includes(node) ? '*' : ''}`),
    )
    .sort();
}

const add = (id: string, type: string, settings = {}) => ({
  op: 'add-resource',
  resource: { id, kind: 'primitive', agent: `ocf:pacemaker:${type}`, ...settings },
});
const monitor = (interval: string, role: string) => ({ name: 'monitor', interval, settings: { role } });

const SET_UP = [
  { op: 'set-options', options: { resourceDefaults: { 'resource-stickiness': '100' } } },
  pcmk.holder('clone', 'db-clone', { promotable: true }),
  add('db', 'Stateful', {
    parent: 'db-clone',
    operations: [monitor('2s', 'Promoted'), monitor('3s', 'Unpromoted')],
  }),
  add('db-address', 'Dummy'),
  pcmk.holder('group', 'web'),
  add('web-address', 'Dummy', { parent: 'web' }),
  add('nginx', 'Dummy', { parent: 'web' }),
  add('reports', 'Dummy'),
  // Tied promotion scores would fall differently from run to run.
  ...NODES.map((node, i) =>
    pcmk.rule('scored-location', `primary-${node}`, {
      resource: 'db-clone',
      role: 'Promoted',
      node,
      score: 900 - 300 * i,
    }),
  ),
  pcmk.follow('db-address', 'db-clone', pcmk.INF, { withRole: 'Promoted' }),
  pcmk.order('db-clone', 'db-address', { firstAction: 'promote', secondAction: 'start' }),
  pcmk.prefer('web', 'node2', 500),
  pcmk.follow('reports', 'web', -pcmk.INF),
];

test('a real cluster ends where Berth said, after its commands, a failover and its runbook', async ({
  skip,
}) => {
  const missing = ['corosync', 'pacemakerd', 'pcs', 'crm', 'ip'].filter(
    (name) => spawnSync('which', [name]).status !== 0,
  );
  skip(missing.length > 0, `it needs ${missing.join(', ')}`);
  skip(
    spawnSync('unshare', ['--net', '--mount', '--pid', '--fork', 'true']).status !== 0,
    'namespaces are not allowed here',
  );
  const [{ lab, paste }, { api }] = await Promise.all([startLab(), berthForTest()]);

  const files = async (node = 'node3') => ({ 'cib.xml': await paste(node, 'cibadmin --query') });
  const refresh = async () =>
    expect((await api.put(`${CLUSTER}/files`, { files: await files() })).status).toBe(200);
  const predict = async (steps) => {
    const { body } = await api.post(`${CLUSTER}/preview`, { steps, include: ['placement'] });
    expect(body.steps, body.detail).toBeDefined();
    return body.steps.map(predictedIn);
  };
  const expectToRestAt = (predicted: string[], node = 'node3') =>
    vi.waitFor(
      async () =>
        expect(runningIn(await paste(node, 'crm_resource --wait && crm_mon --output-as=xml'))).toEqual(
          predicted,
        ),
      { timeout: 60_000, interval: 1000 },
    );
  const applyByCommands = async (tool: string, changes) => {
    const steps = [{ changes }];
    const [predicted] = await predict(steps);
    const { commands } = (await api.post(`${CLUSTER}/${tool}`, { steps })).body;
    await paste('node3', commands.join('\n'));
    await expectToRestAt(predicted);
    await refresh();
    return predicted;
  };

  await api.post('/clusters', { name: 'lab', files: await files() });
  expect(await applyByCommands('pcs', SET_UP)).toContain('db node1*');
  const draft = [
    { op: 'move-resource', resource: 'reports', node: 'node1' },
    add('cache', 'Dummy', { parent: 'web' }),
    pcmk.prefer('web', 'node3', 2000),
  ];
  expect(await applyByCommands('crm', draft)).toContain('cache node3');

  const [afterFailure, afterReturn] = await predict(
    ['offline', 'online'].map((state) => ({ changes: [pcmk.setState('node1', state)] })),
  );
  expect(afterFailure).toContain('db node2*');
  await lab('kill', 'node1');
  await expectToRestAt(afterFailure);
  await lab('start', 'node1');
  await expectToRestAt(afterReturn);
  await refresh();

  const { visits, steps } = (await api.post(`${CLUSTER}/rolling-update`, {})).body;
  expect(visits.map(({ node }) => node).sort()).toEqual(NODES);
  for (const { node, tasks } of visits) {
    const other = NODES.find((name) => name !== node);
    for (const { commands, runOn, check } of tasks) {
      // The lab has no pcsd and no packages to update, so it stops and starts a node by its own means.
      if (runOn) await lab('kill', node);
      else if (commands[0]?.startsWith('pcs cluster stop')) {
        expect(runningIn(await paste(other, 'crm_mon --output-as=xml')).join()).not.toContain(node);
        await paste(node, 'pacemakerd --shutdown && while pgrep -x pacemakerd; do sleep 0.2; done').catch(
          () => {},
        );
      } else if (commands[0]?.startsWith('pcs cluster start')) await lab('start', node);
      else await paste(other, [...commands, check.command].join(' &&\n'));
    }
  }
  await expectToRestAt((await predict(steps)).at(-1));
});
