import type { Simulation } from '@berth/engine';
import { listOf, type Reason } from '@berth/model';
import { uniq } from 'es-toolkit';
import type { Failure } from '../resilience/schema';
import type { Growth } from './schema';

/**
 * A new node that the manager leaves empty after a failure, but for what it runs on every node. Then one more
 * would change nothing. `after` is the cluster after that failure.
 */
export function idleNode(
  { scenario }: Failure,
  after: Simulation,
  added: readonly string[],
): string | undefined {
  if (scenario.grade === 'loses-quorum') return undefined;
  const { nodes } = after.cluster;
  const everywhere = new Set(
    after
      .requirements()
      .pieces()
      .flatMap(({ isClone, copies, resources }) => (isClone && copies >= nodes.length ? resources : [])),
  );
  const busy = new Set(
    Object.entries(after.placement()).flatMap(([id, place]) =>
      everywhere.has(id) ? (place.promoted ?? []) : place.state === 'running' ? place.nodes : [],
    ),
  );
  return added.find((node) => !busy.has(node) && !scenario.nodes.includes(node));
}

/** Why a failure goes badly although a new node is idle. */
export function describeObstacle(
  { scenario, moves }: Failure,
  after: Simulation,
  idle: string,
): Pick<Growth, 'message' | 'rules' | 'obstacle'> {
  const { nodes, stranded, peak } = scenario;
  const crowding = moves.flatMap(({ resource, to }) => (to === peak?.node ? [resource] : []));
  const refusals = (stranded.length > 0 ? stranded : crowding).flatMap((id): Reason[] => {
    const verdict = after.explain([id])[0]!.verdicts.find(({ node }) => node === idle);
    return verdict?.refusals.filter(({ code }) => code !== 'together') ?? [];
  });
  const fullness = peak
    ? `${peak.node} is then at ${Math.round(peak.percent)}% of its ${peak.meter}.`
    : 'A node is then too full.';
  const causes = uniq(refusals.map(({ message }) => message)).slice(0, 3);
  const sentences = [
    `Further nodes do not help with a failure of ${listOf(nodes)}.`,
    stranded.length > 0 ? `It strands ${listOf(stranded)}.` : fullness,
    ...(causes.length > 0
      ? causes
      : ['The manager would leave a new node empty, so resources must be moved there by hand.']),
  ];
  return {
    message: sentences.join(' '),
    rules: uniq(refusals.flatMap(({ rules = [] }) => rules)),
    obstacle: scenario,
  };
}
