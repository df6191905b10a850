import { inventoryRows, managerStatusOf } from '@berth/formats';
import type { ProxmoxCluster, ProxmoxNode, ProxmoxResource } from '@berth/model';
import { omit } from 'es-toolkit';
import type { Params } from '../wire/params';
import { allowOnly, requireOneOf } from './parameters';
import type { Entry, View } from './view';

/** How long ago a local manager that no longer runs is said to have reported. */
const SILENT_SECONDS = 600;

export function inventoryEntries(cluster: ProxmoxCluster, filters: Params): Entry[] {
  allowOnly(filters, ['type']);
  requireOneOf(filters, 'type', ['vm', 'storage', 'node', 'sdn']);
  const nodeStates = managerStatusOf(cluster).node_status ?? {};
  const states = new Map(cluster.resources.map((resource) => [resource.id.slice(3), shownState(resource)]));
  return inventoryRows(cluster)
    .filter(({ type }) => !filters.type || filters.type === (type === 'node' ? 'node' : 'vm'))
    .map((row) => ({
      ...omit(row, ['attributes']),
      hastate: row.type === 'node' ? nodeStates[String(row.node)] : states.get(String(row.vmid)),
    }));
}

export function membershipEntries({ name, cluster: { nodes }, quorate }: View): Entry[] {
  return [
    { type: 'cluster', id: 'cluster', name, nodes: nodes.length, quorate: Number(quorate) },
    ...nodes.map((node, index) => ({
      type: 'node',
      id: `node/${node.name}`,
      name: node.name,
      nodeid: index + 1,
      online: Number(node.state !== 'offline'),
      local: Number(node.name === masterOf(nodes)),
    })),
  ];
}

export function managerStatusEntry({ cluster, quorate, timestamp }: View): Entry {
  const master = masterOf(cluster.nodes);
  const lrms = cluster.nodes.map((node) => [
    node.name,
    {
      mode: modeOf(node, cluster),
      state: 'active',
      timestamp: isSilent(node) ? timestamp - SILENT_SECONDS : timestamp,
    },
  ]);
  return {
    quorum: { node: master, quorate: Number(quorate) },
    manager_status: { ...managerStatusOf(cluster), master_node: master, timestamp },
    lrm_status: Object.fromEntries(lrms) as Entry,
  };
}

export function currentStatusEntries({ cluster, quorate, timestamp }: View): Entry[] {
  const {
    nodes,
    resources,
    options: { disarm },
  } = cluster;
  const master = masterOf(nodes) ?? '';
  const time = new Date(timestamp * 1000).toUTCString();
  return [
    {
      id: 'quorum',
      type: 'quorum',
      node: master,
      quorate: Number(quorate),
      status: quorate ? 'OK' : `No quorum on node '${master}'!`,
    },
    { id: 'master', type: 'master', node: master, timestamp, status: `${master} (active, ${time})` },
    {
      id: 'fencing',
      type: 'fencing',
      node: master,
      ...(disarm === 'off'
        ? { 'armed-state': 'armed', status: 'armed (CRM watchdog active)' }
        : {
            'armed-state': 'disarmed',
            resource_mode: disarm,
            status: `disarmed, resource mode: ${disarm} (CRM watchdog released)`,
          }),
    },
    ...nodes.map((node) => ({
      id: `lrm:${node.name}`,
      type: 'lrm',
      node: node.name,
      timestamp,
      status: `${node.name} (${localManagerWords(node, cluster)}, ${time})`,
    })),
    ...resources.map((resource) => ({
      id: `service:${resource.id}`,
      type: 'service',
      sid: resource.id,
      node: resource.node,
      status: `${resource.id} (${resource.node}, ${shownState(resource)})`,
      state: shownState(resource),
      crm_state: resource.status?.phase,
      request_state: resource.state,
      max_restart: resource.maxRestart,
      max_relocate: resource.maxRelocate,
      failback: Number(resource.failback),
      group: resource.group,
      comment: resource.comment,
    })),
  ];
}

function isSilent({ state, localManagerStopped }: ProxmoxNode): boolean {
  return state === 'offline' || localManagerStopped === true;
}

function modeOf(node: ProxmoxNode, { options }: ProxmoxCluster): string {
  if (isSilent(node)) return node.lastMode ?? 'active';
  if (options.disarm !== 'off') return 'disarm';
  return node.state === 'maintenance' ? 'maintenance' : 'active';
}

function localManagerWords(node: ProxmoxNode, cluster: ProxmoxCluster): string {
  const mode = modeOf(node, cluster);
  if (mode === 'maintenance' || mode === 'disarm') return `${mode} mode`;
  return isSilent(node) ? 'old timestamp - dead?' : 'active';
}

function shownState({ state, status }: ProxmoxResource): string {
  if (!status) return state === 'ignored' ? state : 'queued';
  return state === 'disabled' && status.phase === 'stopped' ? state : status.phase;
}

function masterOf(nodes: ProxmoxNode[]): string | undefined {
  return (nodes.find(({ state }) => state === 'online') ?? nodes[0])?.name;
}
