import {
  guestIdSchema,
  phaseSchema,
  proxmoxNodeNameSchema,
  type HaStatus,
  type ProxmoxCluster,
  type ProxmoxNode,
} from '@berth/model';
import { z } from 'zod';
import type { Source } from '../../report';
import type { ManagedNode, ManagedService, Readings } from '../readings';
import { figure, parseOrReport, truth, word } from './fields';

const node = word(proxmoxNodeNameSchema);
const byNode = <Value>(value: z.ZodType<Value>): z.ZodType<Record<string, Value> | null | undefined> =>
  z.record(proxmoxNodeNameSchema, value).nullish();

const MOST_FAILURES = 10_000;

const serviceSchema = z.object({
  node,
  state: z.string(),
  running: truth,
  target: node.nullish(),
  failed_nodes: z.array(z.unknown()).max(MOST_FAILURES).pipe(z.array(node)).nullish(),
  maintenance_node: node.nullish(),
});

const statusSchema = z.object({
  node_status: byNode(z.string()),
  node_request: byNode(z.object({ maintenance: truth })),
  service_status: z.record(guestIdSchema, serviceSchema).nullish(),
  disarm: z.object({ mode: z.string().nullish() }).nullish(),
  timestamp: figure(z.number()),
});

const localManagerSchema = z.object({ mode: z.string().nullish(), timestamp: figure(z.number()) }).nullable();

const replySchema = z.object({
  manager_status: statusSchema.nullish(),
  lrm_status: z.record(z.string(), localManagerSchema).nullish(),
});

export function isManagerStatus(json: object): boolean {
  return ['manager_status', 'lrm_status', 'node_status', 'service_status'].some((key) => key in json);
}

/** Reads the reply of /cluster/ha/status/manager_status, or the file that the manager keeps. */
export function readManagerStatus(readings: Readings, json: object, at: Source): void {
  const wrapped = 'manager_status' in json || 'lrm_status' in json ? json : { manager_status: json };
  const reply = parseOrReport(replySchema, wrapped, "The manager's status", readings.report, at);
  if (!reply?.manager_status) return;
  readings.statuses.put('manager_status', reply.manager_status, at);
  const { node_status, node_request, service_status, disarm, timestamp } = reply.manager_status;

  for (const [name, status] of Object.entries(node_status ?? {})) {
    const leaving = node_request?.[name]?.maintenance;
    readings.managedNodes.set(name, managedNode(status === 'online' && leaving ? 'maintenance' : status), at);
  }
  for (const [id, service] of Object.entries(service_status ?? {})) {
    readings.services.set(id, managedService(service), at);
  }
  for (const [name, status] of Object.entries(reply.lrm_status ?? {}))
    addLocalManager(readings, name, status);
  readings.managerTimestamp = timestamp ?? 0;
  if (disarm) readings.shownOptions.disarm = disarm.mode === 'ignore' ? 'ignore' : 'freeze';
}

/** Reads nodes/<node>/lrm_status. */
export function readLocalManager(readings: Readings, name: string, json: unknown, at: Source): void {
  const status = parseOrReport(localManagerSchema, json, "The local manager's status", readings.report, at);
  if (status) addLocalManager(readings, name, status);
}

function addLocalManager(readings: Readings, name: string, status: z.infer<typeof localManagerSchema>): void {
  const [mode, timestamp] = [status?.mode ?? undefined, status?.timestamp ?? undefined];
  readings.localManagers.set(name, { mode, timestamp, silent: mode === 'unknown' });
}

function managedNode(status: string): ManagedNode {
  if (status === 'online' || status === 'maintenance') return { state: status, fenced: false };
  return { state: 'offline', fenced: status !== 'unknown', gone: status === 'gone' };
}

function managedService(service: z.infer<typeof serviceSchema>): ManagedService {
  const { node, state, running, target, failed_nodes, maintenance_node } = service;
  return {
    node,
    state,
    confirmed: running,
    ...(target && { target }),
    ...(failed_nodes?.length && { failedNodes: failed_nodes }),
    ...(maintenance_node && { maintenanceNode: maintenance_node }),
  };
}

const PHASE_OF_WORD = new Map<string, HaStatus['phase']>([
  ...phaseSchema.options.map((phase) => [phase, phase] as const),
  // A resource that waits for its node to be fenced occupies nothing, and recovery is all that can follow.
  ['fence', 'recovery'],
  ['starting', 'started'],
  ['stopping', 'request_stop'],
  ['disabled', 'stopped'],
]);

/** Undefined where the manager's word leaves the phase open: `queued`, `ignore`, or a move to nowhere. */
export function phaseOf({ state, target }: ManagedService): HaStatus['phase'] | undefined {
  const phase = PHASE_OF_WORD.get(state);
  return phase && isMoving(phase) && target === undefined ? undefined : phase;
}

export function isMoving(phase: string): boolean {
  return phase === 'migrate' || phase === 'relocate' || phase === 'request_start_balance';
}

/** The `manager_status` member of /cluster/ha/status/manager_status. */
export function managerStatusOf({
  options: { disarm },
  nodes,
  resources,
}: ProxmoxCluster): Record<string, Record<string, unknown>> {
  const nodeStatus = ({ state, fenced, lastMode }: ProxmoxNode): string => {
    if (state !== 'offline') return state;
    return fenced ? 'fence' : lastMode === 'maintenance' ? 'maintenance' : 'unknown';
  };
  const services = resources.flatMap(({ id, node, status }) => {
    if (!status) return [];
    const { phase, confirmed, target, failedNodes, maintenanceNode } = status;
    const service = {
      node,
      state: phase,
      ...(confirmed && { running: 1 }),
      ...(target && { target }),
      ...(failedNodes && { failed_nodes: failedNodes }),
      ...(maintenanceNode && { maintenance_node: maintenanceNode }),
    };
    return [[id, service] as const];
  });
  return {
    node_status: Object.fromEntries(nodes.map((node) => [node.name, nodeStatus(node)])),
    node_request: Object.fromEntries(
      nodes.filter(({ state }) => state === 'maintenance').map(({ name }) => [name, { maintenance: 1 }]),
    ),
    service_status: Object.fromEntries(services),
    ...(disarm !== 'off' && { disarm: { mode: disarm, state: 'disarmed' } }),
  };
}
