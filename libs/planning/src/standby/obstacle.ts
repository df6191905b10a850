import { describePeak, listOf, type Reason } from '@berth/model';
import { uniq } from 'es-toolkit';
import type { SimulatedFailure } from '../resilience/scenario';
import type { Growth } from './schema';

type Obstacle = Pick<Growth, 'message' | 'rules' | 'obstacle'>;

/** Why no further node would help with a failure, if that is so with `added` of them. */
export function findObstacle(failure: SimulatedFailure, added: readonly string[]): Obstacle | undefined {
  const { scenario, outcome } = failure;
  if (scenario.grade === 'loses-quorum') return undefined;
  // Berth cannot know which disks, devices and OSDs a new node would have.
  if (scenario.grade === 'ends-in-error' || scenario.grade === 'stalls') {
    const causes = [...outcome.hazards, ...outcome.troubles.flatMap(({ reasons }) => reasons)];
    return describe(failure, `It ${scenario.effect}.`, causes);
  }
  const idle = idleNode(failure, added);
  return idle === undefined ? undefined : describeIdleness(failure, idle);
}

/** A new node that the manager leaves empty, but for what it runs on every node. One more would change nothing. */
function idleNode({ scenario, after }: SimulatedFailure, added: readonly string[]): string | undefined {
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

function describeIdleness(failure: SimulatedFailure, idle: string): Obstacle {
  const { scenario, outcome, after } = failure;
  const { stranded, peak, fit, grade, effect } = scenario;
  const crowding = outcome.moves.flatMap(({ resource, to }) => (to === peak?.node ? [resource] : []));
  const refusals = after.explain(stranded.length > 0 ? stranded : crowding).flatMap(({ verdicts }) => {
    const verdict = verdicts.find(({ node }) => node === idle);
    return verdict?.refusals.filter(({ code }) => code !== 'together') ?? [];
  });
  const byHand = {
    message: 'The manager would leave a new node empty, so resources must be moved there by hand.',
  };
  const loss = grade === 'not-checked' && peak && fit !== 'fits' ? `leaves ${describePeak(peak)}` : effect;
  return describe(failure, `It ${loss}.`, refusals.length > 0 ? refusals : [byHand]);
}

function describe(
  { scenario }: SimulatedFailure,
  loss: string,
  causes: Pick<Reason, 'message' | 'rules'>[],
): Obstacle {
  const sentences = uniq(causes.map(({ message }) => message)).slice(0, 3);
  return {
    message: [
      `Further nodes do not help with a failure of ${listOf(scenario.nodes)}.`,
      loss,
      ...sentences,
    ].join(' '),
    rules: uniq(causes.flatMap(({ rules = [] }) => rules)),
    obstacle: scenario,
  };
}
