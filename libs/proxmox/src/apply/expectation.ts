import type { ProxmoxCluster, ProxmoxResource } from '@berth/model';
import { isEqual } from 'es-toolkit';

/** Something that the HA manager reports once it has acted. */
export type Expectation =
  | { of: 'resource'; id: string; state: 'started' | 'stopped' | 'disabled'; node?: string }
  | { of: 'node'; name: string; state: 'online' | 'maintenance' }
  | { of: 'fencing'; state: 'armed' | 'disarmed' };

/** The manager has brought the resource to its requested state, on `node` or else anywhere. */
export function atRest({ id, state }: ProxmoxResource, node?: string): Expectation[] {
  return state === 'ignored' ? [] : [{ of: 'resource', id, state, node }];
}

export function isAtRest({ state, status }: ProxmoxResource): boolean {
  return state !== 'ignored' && status?.phase === (state === 'started' ? 'started' : 'stopped');
}

/** What the manager reports of `after` that it did not of `before`. A resource that is stuck has no such report. */
export function expectationsBetween(before: ProxmoxCluster, after: ProxmoxCluster): Expectation[] {
  // The manager runs only while it has a resource.
  if (after.options.disarm !== 'off' || !after.resources.some(({ status }) => status)) return [];
  const known = new Map(expectationsOf(before).map((each) => [subjectOf(each), each]));
  return expectationsOf(after).filter((each) => !isEqual(each, known.get(subjectOf(each))));
}

function expectationsOf({ nodes, resources }: ProxmoxCluster): Expectation[] {
  const reporting = nodes.flatMap(({ name, state, localManagerStopped, shuttingDown }): Expectation[] =>
    state === 'offline' || localManagerStopped || shuttingDown ? [] : [{ of: 'node', name, state }],
  );
  const names = new Set(reporting.map(subjectOf));
  const placed = resources
    .filter((each) => isAtRest(each) && each.running === (each.state === 'started') && names.has(each.node))
    .flatMap((resource) => atRest(resource, resource.node));
  return [...reporting, ...placed];
}

function subjectOf(expectation: Expectation): string {
  if (expectation.of === 'fencing') return '';
  return expectation.of === 'node' ? expectation.name : expectation.id;
}

export function describeExpectation(expectation: Expectation): string {
  switch (expectation.of) {
    case 'resource':
      return `${expectation.id} is ${expectation.state}${expectation.node ? ` on ${expectation.node}` : ''}`;
    case 'node':
      return `${expectation.name} is ${expectation.state === 'online' ? 'online' : 'in maintenance'}`;
    case 'fencing':
      return `HA is ${expectation.state}`;
  }
}
