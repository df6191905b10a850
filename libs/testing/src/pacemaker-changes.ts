import { mapValues } from 'es-toolkit';

export const INF = 1_000_000;

const DUMMY = { class: 'ocf', provider: 'heartbeat', type: 'Dummy' };
const text = (values = {}) => mapValues(values, String);

export const node = (name, { utilization, ...attributes } = {}) => ({
  op: 'add-node',
  node: { name, attributes: text(attributes), utilization: text(utilization) },
});
export const primitive = (id, { parent, utilization, parameters, ...meta } = {}) => ({
  op: 'add-resource',
  resource: {
    id,
    kind: 'primitive',
    agent: DUMMY,
    parent,
    parameters,
    meta: text(meta),
    utilization: text(utilization),
  },
});
export const holder = (kind, id, meta = {}) => ({
  op: 'add-resource',
  resource: { id, kind, meta: text(meta) },
});
export const rule = (type, id, fields) => ({ op: 'put-rule', rule: { type, id, ...fields } });
export const prefer = (resource, node, score) =>
  rule('scored-location', `${resource}-on-${node}`, { resource, node, score });
export const follow = (resource, leader, score, more = {}) =>
  rule('scored-colocation', `${resource}-with-${leader}`, { resource, with: leader, score, ...more });
export const order = (first, second, more = {}) =>
  rule('order', `${first}-then-${second}`, { first, second, ...more });
export const properties = (values) => ({
  op: 'set-options',
  options: { properties: text({ 'stonith-enabled': false, ...values }) },
});
export const setState = (name, state) => ({ op: 'set-node-state', node: name, state });
export const setAttribute = (node, name, value) => ({
  op: 'set-node-attribute',
  node,
  name,
  value: String(value),
});
