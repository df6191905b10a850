import {
  blankProxmoxNode,
  LIMITS,
  listOf,
  proxmoxNodeSchema,
  type NodeState,
  type ProxmoxNode,
} from '@berth/model';
import type { Readings } from '../readings';
import { roundCpus, useByNode } from '../status/inventory';

/** A local manager reports every ten seconds. */
const SILENT_SECONDS = 60;
const PLACEHOLDERS = ['node1', 'node2', 'node3'];

export function assembleNodes(readings: Readings): ProxmoxNode[] {
  const { report } = readings;
  const votes = readings.votes.items().at(-1)?.nodes;
  const listed = new Set([
    ...readings.nodes.ids(),
    ...readings.members.ids(),
    ...(votes?.keys() ?? []),
    ...readings.facts.nodes.keys(),
    ...readings.managedNodes.ids().filter((name) => !readings.managedNodes.get(name)?.gone),
  ]);
  const names = new Set([...listed, ...hostsOfGuests(readings)]);
  if (listed.size === 0) assumeNodes(readings, names);
  if (names.size > LIMITS.nodes) report.refuse('past-limit', `Berth takes at most ${LIMITS.nodes} nodes.`);

  const use = useByNode(readings.guests.items());
  const now = Math.max(readings.managerTimestamp, ...timestampsOf(readings));
  const nodes = [...names].map((name): ProxmoxNode => {
    const [reading, guestUse] = [readings.nodes.get(name), use.get(name)];
    const state = stateOf(readings, name);
    return {
      ...blankProxmoxNode(name),
      state,
      fenced: state === 'offline' && (readings.managedNodes.get(name)?.fenced ?? false),
      votes: votes?.get(name) ?? (readings.managedNodes.get(name)?.gone ? 0 : 1),
      ...localManagerOf(readings, name, state, now),
      ...(reading && {
        attributes: reading.attributes,
        cpus: reading.cpus,
        memory: reading.memory,
        overheadCpus: roundCpus(reading.usedCpus - (guestUse?.usedCpus ?? 0)),
        overheadMemory: Math.max(reading.usedMemory - (guestUse?.usedMemory ?? 0), 0),
      }),
    };
  });
  reportGaps(readings, [...names], votes);
  return nodes;
}

function hostsOfGuests({ guests, services }: Readings): string[] {
  return [
    ...guests.items().map(({ node }) => node),
    ...services.items().flatMap(({ node, target }) => (target === undefined ? [node] : [node, target])),
  ];
}

/** With no list of nodes, the best guess is every node that anything names. */
function assumeNodes({ rules, groups, resources, report }: Readings, names: Set<string>): void {
  for (const item of [...rules.items(), ...groups.items()]) {
    if ('nodes' in item) for (const name of Object.keys(item.nodes)) names.add(name);
  }
  const madeUp = names.size === 0 && resources.size > 0;
  if (madeUp) for (const name of PLACEHOLDERS) names.add(name);
  if (names.size + rules.size === 0) return;
  const guess = madeUp
    ? `makes up ${listOf(PLACEHOLDERS)}`
    : `knows only those named: ${listOf([...names]) || 'none'}`;
  const message =
    `No file lists the nodes, so Berth ${guess}. Quorum and failovers may differ on the real cluster. ` +
    'Add the output of "pvesh get /cluster/resources --output-format json".';
  report.warn('assumed-nodes', message);
}

/** Membership decides whether a node is up. Only the manager knows of maintenance. */
function stateOf({ members, nodes, managedNodes, localManagers }: Readings, name: string): NodeState {
  const [reading, managed] = [nodes.get(name), managedNodes.get(name)];
  const online = members.get(name) ?? reading?.online ?? managed?.state !== 'offline';
  if (!online) return 'offline';
  const isLeaving = localManagers.get(name)?.mode === 'maintenance';
  const inMaintenance = managed ? managed.state === 'maintenance' : reading?.maintenance;
  return isLeaving || inMaintenance ? 'maintenance' : 'online';
}

function timestampsOf({ localManagers }: Readings): number[] {
  return [...localManagers.values()].slice(0, LIMITS.nodes).map(({ timestamp = 0 }) => timestamp);
}

/** `now` is the cluster's latest report, since Berth's clock and the time of the import may be far from it. */
function localManagerOf(
  { localManagers, managedNodes }: Readings,
  name: string,
  state: NodeState,
  now: number,
): Pick<ProxmoxNode, 'localManagerStopped' | 'lastMode'> {
  const { mode, timestamp = now, silent = false } = localManagers.get(name) ?? {};
  if (state === 'offline') {
    // The manager fences a node that it has not seen enter maintenance.
    if (managedNodes.get(name)?.state === 'maintenance' && (mode ?? 'maintenance') === 'maintenance')
      return { lastMode: 'maintenance' };
    return mode === 'restart' || mode === 'disarm' ? { lastMode: mode } : {};
  }
  if (!silent && mode !== 'restart' && now - timestamp <= SILENT_SECONDS) return {};
  // `ha-manager status` hides the mode of a silent one. Stopping the service leaves `restart`.
  const lastMode = proxmoxNodeSchema.shape.lastMode.safeParse(mode ?? 'restart').data;
  return { localManagerStopped: true, ...(lastMode && { lastMode }) };
}

function reportGaps(readings: Readings, names: string[], votes?: Map<string, number>): void {
  const warn = (missing: string[], message: string): void => {
    if (missing.length > 0) readings.report.warn('incomplete-node', `${listOf(missing)}: ${message}`);
  };
  const { nodes, members, managedNodes, localManagers } = readings;
  const isOnlySilent = (name: string): boolean =>
    localManagers.get(name)?.silent === true &&
    readings.statuses.size === 0 &&
    (members.get(name) ?? nodes.get(name)?.online) === undefined;
  warn(
    names.filter(isOnlySilent),
    'its local manager is silent, so Berth takes it to be offline. The JSON of /cluster/resources tells whether it is.',
  );
  if (nodes.size > 0) {
    const isUntold = (name: string): boolean =>
      (members.get(name) ?? nodes.get(name)?.online ?? managedNodes.get(name)) === undefined;
    warn(names.filter(isUntold), 'no file tells whether it is up, so Berth takes it to be online.');
  }
  if (votes?.size) {
    warn(
      names.filter((name) => !votes.has(name)),
      "not in corosync's node list. Are the files of one cluster?",
    );
  }
}
