import type { Simulation } from '@berth/engine';
import type {
  NodeState,
  Phase,
  Placement,
  Prediction,
  ProxmoxCluster,
  ProxmoxResource,
  ResourceOutcome,
} from '@berth/model';
import { isEqual } from 'es-toolkit';

/** What Berth expects the manager to make of an event. */
export interface Forecast {
  nodes: Record<string, NodeState>;
  before: Placement;
  after: Placement;
}

export type Judgement = Pick<Prediction, 'verdict' | 'outcomes'>;

/** The manager looks every ten seconds, and takes about two minutes to fence a node. */
export const PATIENCE_MS = 180_000;

const UNDER_WAY: (Phase | undefined)[] = [
  'request_start',
  'request_start_balance',
  'migrate',
  'relocate',
  'request_stop',
];

export function forecastOf(before: Simulation, after: Simulation): Forecast {
  return { nodes: nodeStates(after), before: before.placement(), after: after.placement() };
}

export function nodeStates({ cluster }: Simulation): Forecast['nodes'] {
  return Object.fromEntries(cluster.nodes.map(({ name, state }) => [name, state]));
}

/** Compares a forecast with what the cluster reports `ageMs` after it was made. */
export function judge(forecast: Forecast, live: Simulation, ageMs: number): Judgement {
  const patient = ageMs < PATIENCE_MS;
  const outcomes = outcomesOf(forecast, live, patient);
  const has = (status: ResourceOutcome['status']): boolean =>
    outcomes.some((outcome) => outcome.status === status);
  if (outcomes.every(({ status }) => status === 'confirmed')) return { verdict: 'held', outcomes };
  if (!isEqual(nodeStates(live), forecast.nodes)) return { verdict: 'overtaken', outcomes };
  // A resource can rest on a node for one round on its way to another.
  const goesOn = (): boolean => patient && live.step([], { now: new Date() }).outcome.moves.length > 0;
  return { verdict: has('waiting') || has('moving') || goesOn() ? 'pending' : 'missed', outcomes };
}

function outcomesOf(forecast: Forecast, live: Simulation, patient: boolean): ResourceOutcome[] {
  const { resources } = live.cluster as ProxmoxCluster;
  const placement = live.placement();
  // The manager recovers all of a node's resources at once. Until then, one that is stranded looks like the rest.
  const recovering = new Set(
    resources.flatMap(({ id, node }) => forecast.before[id]?.nodes.filter((from) => from !== node) ?? []),
  );
  const awaitsFencing = ({ id, node }: ProxmoxResource): boolean =>
    patient && placement[id]?.state === 'stranded' && !recovering.has(node);

  return resources.flatMap((resource): ResourceOutcome[] => {
    const { id, status } = resource;
    const [before, predicted, actual] = [forecast.before[id], forecast.after[id], placement[id]!];
    if (!predicted || (isEqual(before, predicted) && isEqual(before, actual))) return [];
    const outcome = { resource: id, before, predicted, actual };
    if (awaitsFencing(resource)) return [{ ...outcome, status: 'waiting' }];
    if (UNDER_WAY.includes(status?.phase)) return [{ ...outcome, status: 'moving' }];
    if (isEqual(actual, predicted)) return [{ ...outcome, status: 'confirmed' }];
    return [{ ...outcome, status: patient && isEqual(actual, before ?? actual) ? 'waiting' : 'differs' }];
  });
}
