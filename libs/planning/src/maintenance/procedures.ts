import { simulate, type Simulation } from '@berth/engine';
import { pcsCommands } from '@berth/formats';
import {
  isPromotable,
  listOf,
  shellWord,
  type Change,
  type Manager,
  type PacemakerCluster,
  type ProxmoxCluster,
} from '@berth/model';
import { planStep, scriptOf } from '@berth/proxmox/commands';
import type { Task } from './schema';

type Check = Task['check'];
type Chore = Omit<Task, 'events'>;

/** What an administrator types and looks at under one manager. */
interface Procedures<Cluster> {
  /** Its own word for a node that is drained. */
  mode: string;
  /** The commands that make a step's changes. */
  script(before: Cluster, changes: readonly Change[], after: Cluster, now: Date): string[];
  /** How to see that a step is over, by its first change. */
  check(change: Change | undefined): Check;
  /** What must hold before a node is taken out, and again after the last. */
  gates(cluster: Cluster): Chore[];
  /** From a drained node to one that is back. */
  update(cluster: Cluster, node: string): Chore[];
}

const hasCeph = ({ infrastructure }: ProxmoxCluster): boolean =>
  infrastructure !== undefined &&
  (infrastructure.ceph !== undefined || infrastructure.storages.some(({ ceph }) => ceph));

const hasReplication = ({ resources, guests }: ProxmoxCluster): boolean =>
  [resources, guests].some((list) => list.some(({ hardware }) => hardware && hardware.replicas.length > 0));

const gate = (text: string, command: string, shows: string): Chore => ({
  text,
  commands: [],
  check: { command, shows },
});

const PROXMOX: Procedures<ProxmoxCluster> = {
  mode: 'maintenance',
  script(before, changes, after, now) {
    const { actions } = planStep(
      { before, changes, after },
      (rules) => simulate({ ...after, rules }, now).standing().droppedRules,
    );
    return actions.length > 0 ? [scriptOf({ actions, result: [] })] : [];
  },
  check(change) {
    const guests = 'pvesh get /cluster/resources --type vm';
    if (change?.op === 'move-guest') return { command: guests, shows: 'each of these guests running' };
    if (change?.op === 'set-guest-state')
      return {
        command: guests,
        shows: `each of these guests ${change.state === 'started' ? 'running' : 'stopped'}`,
      };
    const atRest = 'no service that is being moved, started or stopped';
    if (change?.op !== 'set-node-state') return { command: 'ha-manager status', shows: atRest };
    const mode = change.state === 'maintenance' ? 'in maintenance mode' : 'active or idle';
    return { command: 'ha-manager status', shows: `the lrm of ${change.node} ${mode}, with ${atRest}` };
  },
  gates: (cluster) => [
    gate(
      'Wait until the cluster is at rest.',
      'ha-manager status',
      '"quorum OK", and no service on its way anywhere',
    ),
    ...(hasCeph(cluster) ? [gate('Wait until Ceph has recovered.', 'ceph health', 'HEALTH_OK')] : []),
    ...(hasReplication(cluster)
      ? [
          gate(
            'Wait until replication has caught up.',
            cluster.nodes
              .filter(({ state }) => state !== 'offline')
              .map(({ name }) => `ssh root@${name} pvesr status`)
              .join('\n'),
            'every job with the state OK, and a last sync since the latest reboot',
          ),
        ]
      : []),
  ],
  update(cluster, node) {
    const noout = (verb: string, text: string, shows: string): Chore[] =>
      hasCeph(cluster)
        ? [{ text, commands: [`ceph osd ${verb} noout`], check: { command: 'ceph osd stat', shows } }]
        : [];
    return [
      ...noout('set', `Keep Ceph from rebalancing while ${node} is down.`, 'the flag noout'),
      {
        text: `Update ${node}, and reboot it.`,
        runOn: node,
        commands: ['apt update && apt full-upgrade && reboot'],
        check: {
          command: 'ha-manager status',
          shows: `"lrm ${node} (maintenance mode", with a time after the reboot`,
        },
      },
      ...noout('unset', 'Let Ceph rebalance again.', 'every OSD up, and no flag noout'),
    ];
  },
};

const PACEMAKER: Procedures<PacemakerCluster> = {
  mode: 'standby',
  script(before, changes, after) {
    // Standby says nothing of resources and rules, which are slow to compare.
    const isForNodes = changes.every(({ op }) => op === 'set-node-state');
    const relevant = (cluster: PacemakerCluster): PacemakerCluster =>
      isForNodes ? { ...cluster, resources: [], rules: [] } : cluster;
    return pcsCommands(relevant(before), relevant(after), changes).commands;
  },
  check: () => ({
    command: 'crm_resource --wait && pcs status --full',
    shows: 'no failed or pending action',
  }),
  gates({ resources }) {
    const promotable = listOf(resources.filter(isPromotable).map(({ id }) => id));
    const inSync = gate(
      `Wait until each secondary of ${promotable} is in sync.`,
      'crm_mon --one-shot --show-node-attributes',
      'a promoted instance, and for every other instance a promotion score (the attribute master-…) that is not negative',
    );
    return [
      { text: 'Wait until the cluster is at rest.', commands: [], check: PACEMAKER.check(undefined) },
      ...(promotable ? [inSync] : []),
    ];
  },
  update(_, node) {
    const nodeIs = (shows: string): Check => ({
      command: 'pcs status nodes',
      shows: `${node} under ${shows}`,
    });
    return [
      {
        text: `Stop the cluster software on ${node}.`,
        commands: [`pcs cluster stop ${shellWord(node)}`],
        check: nodeIs('"Offline"'),
      },
      {
        text: `Update ${node}, and reboot it. Use its own package manager if that is not dnf.`,
        runOn: node,
        commands: ['dnf upgrade && reboot'],
        check: { command: `ssh ${shellWord(node)} uptime`, shows: 'that it has just started' },
      },
      {
        text: `Start the cluster software on ${node}.`,
        commands: [`pcs cluster start ${shellWord(node)} --wait`],
        check: nodeIs('"Standby"'),
      },
    ];
  },
};

const PROCEDURES = { proxmox: PROXMOX, pacemaker: PACEMAKER } satisfies Record<Manager, unknown>;

/** A manager's procedures take only its own clusters, and a simulation never changes its manager. */
export function proceduresFor({ cluster }: Simulation): Procedures<Simulation['cluster']> {
  return PROCEDURES[cluster.manager];
}
