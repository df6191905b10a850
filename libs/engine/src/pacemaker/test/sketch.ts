import { readFileSync } from 'node:fs';
import { importFiles } from '@berth/formats';
import { changeSchema, EMPTY_PACEMAKER_CLUSTER } from '@berth/model';
import { mapValues } from 'es-toolkit';
import { simulate } from '../../simulate';

export const now = new Date('2030-03-06T12:00:00Z');
export const INF = 1_000_000;

export const DUMMY = { class: 'ocf', provider: 'heartbeat', type: 'Dummy' };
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

/** One step, with the changes checked as the API would check them. */
export function step(simulation, changes, explain = []) {
  return simulation.step(
    changes.map((change) => changeSchema.parse(change)),
    { now, explain },
  );
}

export const EMPTY = simulate(EMPTY_PACEMAKER_CLUSTER, now);

/** The nodes a, b and c, after one run with these changes. */
export const cluster = (...changes) => step(EMPTY, [node('a'), node('b'), node('c'), ...changes]).next;

/** Such as `{ db: 'a* b' }`, where a star marks the promoted instance. */
export const where = (simulation) =>
  mapValues(simulation.placement(), ({ nodes, promoted }) =>
    nodes.map((name) => (promoted?.includes(name) ? `${name}*` : name)).join(' '),
  );

export const actionsOf = ({ outcome }) =>
  outcome.actions.map(({ action, resource, node }) => `${action} ${resource} ${node}`);

export const EXAMPLE = readFileSync(
  new URL('../../../../../examples/pacemaker-database/cib.xml', import.meta.url),
  'utf8',
);
export const imported = (xml, time = now) => simulate(importFiles({ 'cib.xml': xml }).cluster, time);

/** Generated clusters, with what crm_simulate 3.0.2 decided. Its release 2.1.5 places them the same. */
export const RECORDED = readFileSync(new URL('recorded.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
