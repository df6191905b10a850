import { describePeak, listOf, type Reason } from '@berth/model';
import { compact, intersection, uniq } from 'es-toolkit';
import type { SimulatedFailure } from '../resilience/scenario';
import type { Scenario } from '../resilience/schema';

/** Something that goes wrong in a failure however many nodes are added. */
export interface Obstacle {
  scenario: Scenario;
  resources: string[];
  rules: string[];
  message: string;
}

type Cause = Pick<Reason, 'message' | 'rules'>;

const MOST_CAUSES = 3;

/** Those of the resources that are down, and that one more node would save no more than those that were added. */
export function beyondHelp(
  failure: SimulatedFailure,
  down: string[],
  added: readonly string[],
): Obstacle | undefined {
  const { scenario, outcome } = failure;
  // Berth cannot know which disks and devices a new node would have.
  const failed = intersection(down, scenario.failed);
  if (failed.length > 0) {
    const causes = outcome.troubles.flatMap(({ resource, reasons }) =>
      failed.includes(resource) ? reasons : [],
    );
    return describe(failure, failed, `It leaves ${listOf(failed)} in error.`, causes);
  }
  const idle = idleNode(failure, added);
  const spare = idle ?? added.find((node) => !scenario.nodes.includes(node));
  if (spare === undefined) return undefined;
  const refused = refusalsOn(failure, down, spare).filter(
    ({ refusals }) =>
      idle !== undefined || refusals.some(({ code }) => code === 'location' || code === 'priority'),
  );
  if (refused.length === 0) return undefined;
  const resources = refused.map(({ resource }) => resource);
  return describe(
    failure,
    resources,
    `It strands ${listOf(resources)}.`,
    refused.flatMap(({ refusals }) => refusals),
  );
}

/** Why a node is too full although a new one is idle, if one is. */
export function fullDespiteRoom(failure: SimulatedFailure, added: readonly string[]): Obstacle | undefined {
  const { scenario, outcome } = failure;
  const idle = idleNode(failure, added);
  if (idle === undefined) return undefined;
  const { peak } = scenario;
  const crowding = outcome.moves.flatMap(({ resource, to }) => (to === peak?.node ? [resource] : []));
  const causes: Cause[] = refusalsOn(failure, crowding, idle).flatMap(({ refusals }) => refusals);
  const loss = `It leaves ${peak ? describePeak(peak) : 'a node too full'}.`;
  return describe(
    failure,
    [],
    loss,
    causes.length > 0 ? causes : [{ message: 'No move to a new node changes that.' }],
  );
}

/** Berth cannot know whether a new node would have OSDs or a monitor. */
export function stalledCeph(failure: SimulatedFailure): Obstacle | undefined {
  const stalls = failure.outcome.hazards.filter(({ code }) => code === 'ceph-stalls');
  return stalls.length > 0 ? describe(failure, [], '', stalls) : undefined;
}

/** A new node that the manager leaves empty, but for what it runs on every node. One more would change nothing. */
function idleNode({ scenario, after }: SimulatedFailure, added: readonly string[]): string | undefined {
  if (added.length === 0) return undefined;
  const { nodes } = after.cluster;
  const units = after.requirements().placementUnits?.() ?? [];
  const everywhere = new Set(
    units.flatMap(({ isClone, copies, resources }) => (isClone && copies >= nodes.length ? resources : [])),
  );
  const busy = new Set(
    Object.entries(after.placement()).flatMap(([id, place]) =>
      everywhere.has(id) ? (place.promoted ?? []) : place.state === 'running' ? place.nodes : [],
    ),
  );
  return added.find((node) => !busy.has(node) && !scenario.nodes.includes(node));
}

function refusalsOn(
  { after }: SimulatedFailure,
  resources: string[],
  node: string,
): { resource: string; refusals: Reason[] }[] {
  return after.explain(resources).map(({ resource, verdicts }) => ({
    resource,
    refusals:
      verdicts.find((verdict) => verdict.node === node)?.refusals.filter(({ code }) => code !== 'together') ??
      [],
  }));
}

function describe(
  { scenario }: SimulatedFailure,
  resources: string[],
  loss: string,
  causes: Cause[],
): Obstacle {
  const sentences = uniq(causes.map(({ message }) => message)).slice(0, MOST_CAUSES);
  const lead = `Further nodes do not help with a failure of ${listOf(scenario.nodes)}.`;
  return {
    scenario,
    resources,
    rules: uniq(causes.flatMap(({ rules = [] }) => rules)),
    message: compact([lead, loss, ...sentences]).join(' '),
  };
}
