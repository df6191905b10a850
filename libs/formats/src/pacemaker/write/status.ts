import {
  isPromotable,
  type NodeStatus,
  type OperationResult,
  type Orphan,
  type PacemakerCluster,
  type PacemakerNode,
  type PacemakerResource,
  type Values,
} from '@berth/model';
import { digestOf, effectiveParameters } from '../digest';
import { element, type Element } from '../xml';

const NO_UUID = '00000000-0000-0000-0000-000000000000';
const PROBE: OperationResult = { name: 'monitor', interval: 0, call: 1, code: 7, expected: 7, status: 0 };

export function writeStatus(cluster: PacemakerCluster): Element[] {
  const resources = new Map(cluster.resources.map((resource) => [resource.id, resource]));
  const seen = cluster.nodes.filter(({ status }) => status).sort((a, b) => a.status!.rank - b.status!.rank);
  const records = new Map(seen.map(({ name }) => [name, [] as Element[]]));

  for (const resource of cluster.resources.filter(({ kind }) => kind === 'primitive')) {
    const agent = resource.agent ?? resources.get(resource.template!)?.agent;
    const parameters = effectiveParameters(resource, resources) ?? {};
    // Only promotion depends on where a resource has been probed.
    const probed = isPromoted(resource, resources) ? seen.filter(({ status }) => status!.probed) : [];
    const probes = probed
      .filter(({ name }) => !resource.history.some(({ node }) => node === name))
      .map(({ name }) => ({ node: name, instance: undefined, operations: [PROBE] }));
    for (const history of [...resource.history, ...probes]) {
      const id = history.instance === undefined ? resource.id : `${resource.id}:${history.instance}`;
      records.get(history.node)?.push(writeHistory({ id, agent, ...history }, parameters));
    }
  }
  const tickets = Object.entries(cluster.options.tickets).map(([id, state]) =>
    element('ticket_state', { id, granted: state !== 'revoked', standby: state === 'standby' || undefined }),
  );
  return [
    ...seen.map((node) => writeNodeState(node, node.status!, records.get(node.name)!)),
    ...(tickets.length > 0 ? [element('tickets', {}, tickets)] : []),
  ];
}

function isPromoted(
  { parent }: PacemakerResource,
  resources: ReadonlyMap<string, PacemakerResource>,
): boolean {
  const holder = parent === undefined ? undefined : resources.get(parent);
  return holder !== undefined && (isPromotable(holder) || isPromoted(holder, resources));
}

function writeNodeState({ cibId: id, name }: PacemakerNode, status: NodeStatus, records: Element[]): Element {
  const { member, memberSince, alive, join, expected, attributes, utilization, orphans = [] } = status;
  const pairs = (tag: string, blockId: string, values: Values): Element =>
    element(
      tag,
      { id: blockId },
      Object.entries(values).map(([name, value], i) =>
        element('nvpair', { id: `${blockId}-${i}`, name, value }),
      ),
    );
  const state = { in_ccm: memberSince ?? member, crmd: alive ? 'online' : 'offline', join, expected };
  return element('node_state', { id, uname: name, ...state }, [
    element('transient_attributes', { id }, [
      pairs('instance_attributes', `status-${id}`, attributes),
      utilization && pairs('utilization', `status-${id}-utilization`, utilization),
    ]),
    element('lrm', { id }, [
      element('lrm_resources', {}, [...records, ...orphans.map((orphan) => writeHistory(orphan, {}))]),
    ]),
  ]);
}

function writeHistory({ id, node, agent, lockedAt, operations }: Orphan, parameters: Values): Element {
  const digest = digestOf(parameters);
  const results = operations.map((result, index) => {
    const { name, interval, call, code, expected, status, outdated } = result;
    const key = `${id}_${name}_${interval}`;
    const transition = `${index + 1}:1:${expected}:${NO_UUID}`;
    const isLast =
      interval === 0 && index === operations.findLastIndex((op) => op.interval === 0 && !op.lastFailure);
    return element('lrm_rsc_op', {
      id: result.lastFailure ? `${id}_last_failure_0` : isLast ? `${id}_last_0` : key,
      operation_key: key,
      operation: name,
      on_node: node,
      'transition-key': transition,
      'transition-magic': `${status}:${code};${transition}`,
      'call-id': call,
      'rc-code': code,
      'op-status': status,
      interval,
      'last-rc-change': result.at,
      migrate_source: result.source,
      migrate_target: result.target,
      'op-digest': outdated ? '0'.repeat(32) : digest,
      ...(outdated === 'reload' && { 'op-force-restart': ' ', 'op-restart-digest': digestOf({}) }),
    });
  });
  return element('lrm_resource', { id, ...agent, 'shutdown-lock': lockedAt }, results);
}
