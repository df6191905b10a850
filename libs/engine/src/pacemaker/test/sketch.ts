import { readFileSync } from 'node:fs';
import { importFiles } from '@berth/formats';
import { changeSchema, EMPTY_PACEMAKER_CLUSTER } from '@berth/model';
import { pcmk } from '@berth/testing';
import { mapValues } from 'es-toolkit';
import { simulate } from '../../simulate';

export const now = new Date('2030-03-06T12:00:00Z');
export const {
  INF,
  node,
  primitive,
  holder,
  rule,
  prefer,
  follow,
  order,
  properties,
  setState,
  setAttribute,
} = pcmk;

/** One step, with the changes checked as the API would check them. */
export function step(simulation, changes, explain = [], agents = true) {
  return simulation.step(
    changes.map((change) => changeSchema.parse(change)),
    { now, explain, agents },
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

const readCases = (file) =>
  readFileSync(new URL(file, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Generated clusters, with what crm_simulate 3.0.2 decided. Its release 2.1.5 places them the same. */
export const RECORDED = readCases('recorded.jsonl');
/** Generated clusters, with what the release in their dc-version decided. */
export const RECORDED_RELEASES = readCases('recorded-releases.jsonl');
