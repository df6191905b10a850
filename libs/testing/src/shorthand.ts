import type { Change, ColocationRule, LocationRule } from '@berth/model';

export const NOW = new Date('2027-01-01T12:00:00Z');

export const location = (id, resources, nodes, more = {}): LocationRule => ({
  type: 'location',
  id,
  enabled: true,
  resources,
  nodes,
  strict: false,
  ...more,
});

const colocation =
  (affinity) =>
  (id, ...resources): ColocationRule => ({ type: 'colocation', id, enabled: true, resources, affinity });
export const together = colocation('together');
export const separate = colocation('separate');

const nodeState =
  (state) =>
  (node): Change => ({ op: 'set-node-state', node, state });
export const fail = nodeState('offline');
export const maintain = nodeState('maintenance');
export const restore = nodeState('online');

export const shutDown = (node, reboot = false): Change => ({ op: 'shut-down-node', node, reboot });

export const setOptions = (options): Change => ({ op: 'set-options', options });
export const putRule = (rule): Change => ({ op: 'put-rule', rule });
export const move = (resource, node): Change => ({ op: 'move-resource', resource, node });
export const request = (resource, state): Change => ({ op: 'set-resource-state', resource, state });
export const failStart = (resource, node): Change => ({ op: 'fail-resource', resource, node });
