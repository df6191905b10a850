import { simulate, type Simulation } from '@berth/engine';
import {
  listOf,
  type Action,
  type Decision,
  type Explanation,
  type Move,
  type Outcome,
  type PacemakerCluster,
  type Placement,
  type SchedulerInput,
} from '@berth/model';
import { uniq } from 'es-toolkit';
import type { Lineage } from './lineage';

/** One scheduler run, with what explains it. */
interface Run {
  cluster: PacemakerCluster;
  before: Simulation;
  outcome: Outcome;
  explanations: Map<string, Explanation>;
  lineage: Lineage;
  previous: Decided | undefined;
}

const VERBS: Record<Action['action'], string> = {
  start: 'starts',
  stop: 'stops',
  restart: 'restarts',
  reload: 'reloads',
  migrate: 'migrates',
  promote: 'is promoted',
  demote: 'is demoted',
};

export interface Decided {
  decisions: Decision[];
  caveats: string[];
  /** Where the run would leave each resource. */
  placement: Placement;
}

/** What the scheduler does with an input, and what Berth does not model of it. */
export function decisionsFor({ cluster, at }: SchedulerInput, lineage: Lineage, previous?: Decided): Decided {
  const before = simulate(cluster, at);
  // Each later run has an input of its own, with the scores that the agents really set.
  const oneRun = { now: at, agents: false };
  const { outcome, next } = before.step([], oneRun);
  const placement = next.placement();
  const { actions = [], moves, unsupported } = outcome;
  const caveats = unsupported.map(({ message }) => message);
  if (actions.length === 0) return { decisions: [], caveats, placement };

  const { explanations } = before.step([], {
    ...oneRun,
    explain: uniq(actions.map(({ resource }) => resource)),
  });
  const run = {
    cluster,
    before,
    outcome,
    lineage,
    previous,
    explanations: new Map(explanations.map((one) => [one.resource, one])),
  };
  const movesByEnd = new Map(
    moves.flatMap((move) => [
      [`stop ${move.resource} ${move.from}`, move],
      [`start ${move.resource} ${move.to}`, move],
      [`migrate ${move.resource} ${move.to}`, move],
    ]),
  );
  const steps = uniq(
    actions.map((one) => movesByEnd.get(`${one.action} ${one.resource} ${one.node}`) ?? one),
  );
  const earlier = new Set(previous?.decisions.flatMap(remaindersOf));
  const decisions = steps.map((step): Decision => {
    const { resource } = step;
    const told =
      'to' in step
        ? {
            action: 'move' as const,
            node: step.to,
            from: step.from,
            message: `${resource} moves from ${step.from} to ${step.to}.`,
            why: whyMoved(run, step),
          }
        : {
            ...step,
            message: `${resource} ${VERBS[step.action]} on ${step.node}.`,
            why: WHY[step.action](run, step),
          };
    const repeated = earlier.has([resource, told.action, told.node].join());
    return { resource, ...told, repeated, concerns: lineage(resource) };
  });
  return { decisions, caveats, placement };
}

/** What can be left of a decision in the next transition: all of it, or the start that ends it. */
function remaindersOf({ resource, action, node }: Decision): string[] {
  const actions = action === 'move' || action === 'restart' ? [action, 'start'] : [action];
  return actions.map((left) => [resource, left, node].join());
}

/** A resource that follows another has moved for the other's reason. */
function whyMoved({ outcome: { moves } }: Run, { reason }: Move): string {
  const leader =
    reason.partner === undefined ? undefined : moves.find(({ resource }) => resource === reason.partner);
  return uniq([reason.message, ...(leader ? [leader.reason.message] : [])]).join(' ');
}

const summaryOf = ({ explanations }: Run, { resource }: Action): string =>
  explanations.get(resource)?.summary ?? '';

function refusalOf({ explanations }: Run, { resource, node }: Action): string | undefined {
  return explanations.get(resource)?.verdicts.find((verdict) => verdict.node === node)?.refusals[0]?.message;
}

function failureOf({ before }: Run, { resource, node }: Action): string | undefined {
  const hasFailed = before
    .standing()
    .troubles.some((one) => one.resource === resource && one.kind === 'error' && (one.node ?? node) === node);
  return hasFailed
    ? `It failed on ${node}, and its fail count there has not reached its migration-threshold.`
    : undefined;
}

function lostNodeOf({ cluster, previous }: Run, { resource }: Action): string | undefined {
  const [node, further] = previous?.placement[resource]?.nodes ?? [];
  const isLost =
    further === undefined && cluster.nodes.find(({ name }) => name === node)?.state === 'offline';
  return isLost ? `It ran on ${node}, which is offline.` : undefined;
}

function outdatedOf({ cluster }: Run, { resource, node }: Action): string | undefined {
  const history = cluster.resources
    .find(({ id }) => id === resource)
    ?.history.find((one) => one.node === node);
  return history?.operations.some(({ outdated }) => outdated) ? 'Its parameters have changed.' : undefined;
}

/** The earlier member of its group, or the resource that it is ordered after, which this run acts on too. */
function dependencyOf({ cluster, outcome, lineage }: Run, { resource }: Action): string | undefined {
  const actedOn = new Set(
    outcome.actions?.flatMap((one) => (one.resource === resource ? [] : [one.resource])),
  );
  const { parent } = cluster.resources.find(({ id }) => id === resource) ?? {};
  const members = cluster.resources
    .filter((one) => parent !== undefined && one.parent === parent)
    .map(({ id }) => id);
  const earlier = members.slice(0, members.indexOf(resource)).findLast((id) => actedOn.has(id));
  if (earlier) return `It comes after ${earlier} in the group ${parent}.`;
  for (const rule of cluster.rules) {
    if (rule.type !== 'order' || !rule.enabled) continue;
    const order = rule.sets?.flatMap((set) => set.resources) ?? [rule.first!, rule.second!];
    const place = order.findIndex((id) => lineage(resource).includes(id));
    const first = order
      .slice(0, Math.max(place, 0))
      .findLast((id) => lineage(id).some((one) => actedOn.has(one)));
    if (first) return `It is ordered after ${first} (${rule.id}).`;
  }
  return undefined;
}

/** What counts towards a promotion: the agents' scores, and the constraints on the promoted role. */
function promotionOf({ cluster, lineage }: Run, { resource }: Action): string {
  const scores = cluster.nodes.flatMap(({ name, state, status, attributes }) => {
    const score = status?.attributes[`master-${resource}`] ?? attributes[`master-${resource}`];
    return state === 'online' && score !== undefined ? [`${score} on ${name}`] : [];
  });
  const rules = cluster.rules.filter(
    (rule) =>
      rule.type === 'scored-location' &&
      lineage(resource).includes(rule.resource ?? '') &&
      [rule, ...(rule.clauses ?? [])].some(({ role }) => role === 'Promoted'),
  );
  const byRule =
    rules.length > 0 ? ` The promoted role is also placed by ${listOf(rules.map(({ id }) => id))}.` : '';
  return `Its agent's promotion score is ${listOf(scores) || 'not set on any node'}.${byRule}`;
}

const WHY: Record<Action['action'], (run: Run, action: Action) => string> = {
  start: (run, action) => `${lostNodeOf(run, action) ?? 'It is not running.'} ${summaryOf(run, action)}`,
  migrate: summaryOf,
  stop: (run, action) =>
    run.outcome.troubles
      .find(({ resource, kind }) => resource === action.resource && kind === 'stranded')
      ?.reasons.at(-1)?.message ??
    refusalOf(run, action) ??
    summaryOf(run, action),
  restart: (run, action) =>
    failureOf(run, action) ?? outdatedOf(run, action) ?? dependencyOf(run, action) ?? summaryOf(run, action),
  reload: () => 'A parameter has changed that its agent takes up without a restart.',
  promote: promotionOf,
  demote: (run, action) => refusalOf(run, action) ?? failureOf(run, action) ?? promotionOf(run, action),
};
