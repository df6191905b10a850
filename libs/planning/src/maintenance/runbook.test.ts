import { preview, simulate } from '@berth/engine';
import { emptyCluster } from '@berth/model';
import {
  diskOn,
  GiB,
  hostDevice,
  INFRASTRUCTURE,
  isoOn,
  location,
  mapped,
  NOW,
  pcmk,
  putRule,
  replicatedTo,
  seeded,
  separate,
  withHardware,
} from '@berth/testing';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { blockedByPartner, context, databasePair, follow, sketch, step, tightCluster } from '../test/support';
import { planMaintenance } from './maintenance';
import { planRollingUpdate } from './rolling-update';

const roll = (simulation, options = {}) => planRollingUpdate(simulation, options, context());
const unescaped = (runbook) => runbook.replaceAll('\\', '');
const sectionOf = (runbook, node) =>
  unescaped(runbook)
    .split(/^## /m)
    .find((text) => new RegExp(`^\\d+\\. ${node}\n`).test(text));
const expectInOrder = (text, parts) =>
  parts.reduce((from, part) => {
    expect(text.slice(from)).toContain(part);
    return text.indexOf(part, from) + part.length;
  }, 0);

/** Three or four nodes with a promotable database, and services that are tied to it and to each other. */
const pacemakerCluster = fc
  .record({
    nodes: fc.constantFrom(['n1', 'n2', 'n3'], ['n1', 'n2', 'n3', 'n4']),
    scores: fc.array(fc.constantFrom(-pcmk.INF, 10, 100, 150), { minLength: 4, maxLength: 4 }),
    stickiness: fc.constantFrom(0, 1, 1000),
    rules: fc.subarray([
      pcmk.follow('ip', 'dbs', pcmk.INF, { withRole: 'Promoted' }),
      pcmk.follow('web', 'ip', 200),
      pcmk.follow('batch', 'web', -pcmk.INF),
      pcmk.prefer('web', 'n2', 100),
      pcmk.prefer('batch', 'n3', -pcmk.INF),
      pcmk.prefer('batch', 'n1', 50),
      pcmk.order('ip', 'web'),
    ]),
  })
  .map(({ nodes, scores, stickiness, rules }) => {
    const meta = { 'resource-stickiness': stickiness };
    const changes = [
      pcmk.properties({}),
      ...nodes.map((name, i) => pcmk.node(name, { 'master-db': scores[i] })),
      pcmk.holder('clone', 'dbs', { promotable: true, ...meta }),
      pcmk.primitive('db', { parent: 'dbs' }),
      ...['ip', 'web', 'batch'].map((id) => pcmk.primitive(id, meta)),
      ...rules.map(({ rule }) => putRule({ enabled: true, ...rule })),
    ];
    return step(step(simulate(emptyCluster('pacemaker'), NOW), ...changes).next).next;
  });

const proxmoxCluster = tightCluster()
  .chain(({ cluster }) => fc.oneof(fc.constant(cluster), withHardware(cluster)))
  .map((cluster) => step(simulate(cluster, NOW)).next);

describe('a runbook', () => {
  it.each([
    ['Proxmox', proxmoxCluster],
    ['Pacemaker', pacemakerCluster],
  ])(
    'on %s has every move and change of role of its preview, on the right side of the reboot',
    (_, clusters) => {
      let events = 0;
      fc.assert(
        fc.property(clusters, (start) => {
          const { steps, runbook, visits } = roll(start);
          const results = preview(start, { steps: [{ changes: [] }, ...steps] }, NOW).steps.slice(1);
          const expected = steps.flatMap(({ changes: [change] }, index) => {
            const { moves, actions = [], refusedMoves, refusedEdits } = results[index];
            expect([refusedMoves, refusedEdits]).toEqual([[], []]);
            const roles = actions.filter(({ action }) => action === 'promote' || action === 'demote');
            events += moves.length + roles.length;
            return [
              ...(change?.state === 'online' ? [`Update ${change.node}, and reboot it.`] : []),
              ...moves.map(({ resource, from, to }) => `- ${resource} moves from ${from} to ${to}`),
              ...roles.map(({ resource, action, node }) => `- ${resource} is ${action}d on ${node}.`),
            ];
          });
          expectInOrder(unescaped(runbook), expected);
          for (const { text, commands } of visits.flatMap(({ tasks }) => tasks))
            if (!text.startsWith('Wait')) expect(commands, text).not.toEqual([]);
        }),
        seeded(50),
      );
      expect(events).toBeGreaterThan(200);
    },
  );

  it('reboots no node on which a guest still runs, and leaves the configuration as it found it', () => {
    fc.assert(
      fc.property(proxmoxCluster, (start) => {
        const { steps, visits } = roll(start);
        let state = start;
        for (const { changes } of steps) {
          if (changes[0].state === 'online') {
            expect(
              state.cluster.resources.filter(({ node, running }) => running && node === changes[0].node),
            ).toEqual([]);
            expect(state.standing().troubles.filter(({ kind }) => kind === 'error')).toEqual([]);
          }
          state = step(state, ...changes).next;
        }
        if (visits.some(({ concerns }) => concerns.some(({ label }) => label === 'Cannot be undone'))) return;
        const settings = ({ cluster }) => [
          new Set(cluster.rules),
          cluster.resources.map(({ state, failback }) => [state, failback]),
        ];
        expect(settings(state)).toEqual(settings(start));
      }),
      seeded(80),
    );
  });

  it('prevents first, then drains, and then undoes what was only for that', () => {
    expectInOrder(
      sectionOf(roll(sketch(blockedByPartner({ resources: { 'vm:101': { name: 'db' } } }))).runbook, 'pve1'),
      [
        'ha-manager crm-command migrate vm:101 pve3',
        'node-maintenance enable pve1',
        'vm:100 moves from pve1 to pve2',
        'reboot',
        'node-maintenance disable pve1',
        'Move vm:101 (db) to pve2.',
      ],
    );
  });

  it('stops and starts again a guest that no other node takes, and says so first', () => {
    const rules = [location('pin__100', ['vm:100'], { pve1: 0 }, { strict: true })];
    const { runbook } = roll(sketch({ on: { pve1: ['vm:100'], pve2: [], pve3: [] }, rules }));
    expect(runbook).toContain('pin\\_\\_100');
    expectInOrder(sectionOf(runbook, 'pve1'), [
      '**Do not go on unless you accept this.** No other node takes vm:100',
      'ha-manager set vm:100 --state stopped',
      'reboot',
      'ha-manager set vm:100 --state started',
    ]);
  });

  it('has the gates of Ceph and of replication', () => {
    const ceph = { monitors: ['pve1', 'pve2', 'pve3'], pools: [] };
    const start = sketch({
      on: { pve1: ['vm:100'], pve2: [], pve3: [] },
      infrastructure: { ...INFRASTRUCTURE, ceph },
      hardware: { 'vm:100': replicatedTo('pve2') },
    });
    const { runbook } = roll(start);
    expectInOrder(sectionOf(runbook, 'pve1'), [
      'ceph health',
      'pvesr status',
      'enable pve1',
      'ceph osd set noout',
      'reboot',
      'ceph osd unset noout',
      'disable pve1',
    ]);
    expectInOrder(runbook, ['## Afterwards', 'ceph health']);
  });

  it('has the second takeover when a node returns, and waits for the secondary', () => {
    const preference = {
      enabled: true,
      resource: 'msl_SAPHana_HA1_HDB00',
      role: 'Promoted',
      node: 'node1',
      score: 500,
    };
    const prefersNode1 = pcmk.rule('scored-location', 'home', preference);
    expectInOrder(sectionOf(roll(step(databasePair(), prefersNode1).next).runbook, 'node1'), [
      'is in sync',
      'pcs node standby node1',
      'rsc_SAPHana_HA1_HDB00 is promoted on node2.',
      'reboot',
      'pcs node unstandby node1',
      'rsc_SAPHana_HA1_HDB00 is promoted on node1.',
    ]);
  });

  it('says what standby stops, and warns before it takes down the only primary', () => {
    const section = sectionOf(roll(databasePair('-INFINITY')).runbook, 'node1');
    expect(section).toContain('rsc_SAPHanaTopology_HA1_HDB00 stops on node1.');
    expectInOrder(section, [
      '**Do not go on unless you accept this.** To take node1 out puts rsc_SAPHana_HA1_HDB00 out of service.',
      'pcs node standby',
    ]);
  });

  it('names the cluster, the date, the revision, and the draft to apply first', () => {
    const stored = sketch({ on: { pve1: ['vm:100'], pve2: ['vm:101'], pve3: [] } });
    const draft = [{ changes: [putRule(separate('apart', 'vm:100', 'vm:101'))] }];
    const { runbook } = roll(follow(stored, { steps: draft }), {
      source: { name: 'lab', revision: 7, stored, draft },
    });
    expectInOrder(runbook, [
      '# Rolling update of lab',
      '2027-01-01 12:00 UTC, from revision 7',
      '## First apply the draft',
      'ha-manager rules add',
      '## 1.',
    ]);
  });

  it('says if the cluster ends less resilient than it began', () => {
    const big = { memory: 32 * GiB, usedMemory: 28 * GiB };
    const start = sketch({
      on: { pve1: ['vm:100', 'vm:101'], pve2: [], pve3: [], pve4: ['vm:102'] },
      nodes: { pve1: { memory: 256 * GiB } },
      resources: { 'vm:100': big, 'vm:101': big },
      rules: [{ ...separate('pair', 'vm:100', 'vm:101'), affinity: 'together' }],
    });
    expect(roll(start).runbook).toContain('The cluster does not end as it began. Less resilient');
    expect(roll(sketch(blockedByPartner())).afterwards).toBeUndefined();
  });
});

describe("a node's maintenance", () => {
  const plan = (fields) =>
    planMaintenance(sketch({ infrastructure: INFRASTRUCTURE, ...fields }), { node: 'pve1' }, context());
  const commandsOf = ({ tasks }) => tasks.flatMap(({ commands }) => commands).join('\n');

  it('moves guests outside HA to a node with room, shuts down the others, and counts their load', () => {
    const found = plan({
      on: { pve1: [], pve2: ['vm:100'], pve3: [] },
      outsideHa: { pve1: ['vm:900', 'ct:901', 'vm:902', 'vm:903'] },
      resources: {
        'vm:100': { memory: 32 * GiB, usedMemory: 30 * GiB },
        'vm:900': { memory: 48 * GiB, usedMemory: 40 * GiB },
        'vm:903': { memory: 40 * GiB, usedMemory: 35 * GiB },
      },
      hardware: { 'vm:902': hostDevice('pci', 'hostpci0') },
    });
    expect(found.guestPlans).toEqual([
      { guest: 'vm:900', to: 'pve3', restart: false },
      { guest: 'vm:903', to: null, restart: true, why: 'No other node has room for it.' },
      { guest: 'ct:901', to: 'pve2', restart: true },
      { guest: 'vm:902', to: null, restart: true, why: 'Its hostpci0 is a PCI device of pve1.' },
    ]);
    expect(found.loads.map(({ running }) => running)).toEqual([0, 2, 1]);
    expectInOrder(commandsOf(found), [
      'ssh root@pve1 qm migrate 900 pve3 --online',
      'ssh root@pve1 pct migrate 901 pve2 --restart',
      'qm shutdown 902',
      'reboot',
      'qm start 902',
      'ssh root@pve3 qm migrate 900 pve1',
    ]);
  });

  it('restarts a guest with a device on another node before the manager tries to move it live', () => {
    const found = plan({
      on: { pve1: ['vm:100'], pve2: [], pve3: [] },
      hardware: { 'vm:100': mapped('gpu') },
    });
    expect(found.left).toEqual([]);
    expectInOrder(commandsOf(found), [
      'relocate vm:100 pve2',
      'enable pve1',
      'disable pve1',
      'relocate vm:100 pve1',
    ]);
  });

  it('stops a guest that cannot move before the manager tries, and names the cure', () => {
    const found = plan({
      on: { pve1: ['vm:100', 'vm:101', 'ct:102'], pve2: [], pve3: [] },
      hardware: {
        'vm:100': isoOn('local'),
        'ct:102': hostDevice('bind-mount', 'mp0'),
        'vm:101': diskOn('local-lvm'),
      },
    });
    expect(found.left).toEqual(['ct:102', 'vm:100']);
    expect(found.concerns[0].message).toContain('Eject the ISO from ide2.');
    expect(commandsOf(found)).not.toContain('rules add');
    expectInOrder(commandsOf(found), ['vm:100 --state stopped', 'enable pve1']);
  });
});
