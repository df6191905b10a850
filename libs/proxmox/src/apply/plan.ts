import type { ChangeOf, Edit, ProxmoxCluster, ProxmoxResource } from '@berth/model';
import { partition, uniqBy } from 'es-toolkit';
import { isCall, waitFor, type Action, type Call, type Wait } from './action';
import { groupCalls, moveCall, optionCalls, removalCall, resourceCalls, ruleCalls } from './calls';
import { atRest, expectationsBetween, isAtRest, type Expectation } from './expectation';
import { obstaclesTo, type Obstacle } from './obstacles';
import { diffProxmox, type PreviewedStep, type ProxmoxDiff } from './step';
import { managedDuring, rejectionsOf } from './rejections';
import { orderRuleEdits, type RuleCheck } from './rule-order';
import { armingCommands, guestCommands, maintenanceCommands, shutdownCommands } from './shell-commands';

export interface Plan {
  actions: Action[];
  /** What the manager reports once the step has had its previewed effect. */
  result: Expectation[];
  obstacles: Obstacle[];
}

/** What makes a step's changes on a real cluster, in order. */
export function planStep(step: PreviewedStep, check: RuleCheck): Plan {
  const { before, changes, after } = step;
  const diff = diffProxmox(before, after);
  if (before.options['use-location-rules'] !== after.options['use-location-rules'])
    return { actions: [], result: [], obstacles: obstaclesTo(changes, diff) };
  // The manager keeps only the last command for a resource.
  const moves = uniqBy(
    changes.filter((change) => change.op === 'move-resource').reverse(),
    ({ resource }) => resource,
  ).reverse();
  const result = expectationsBetween(before, after);
  const shutdowns = shutdownCommands(changes);
  const arrivals = moves.flatMap(({ resource, node }) =>
    after.resources.flatMap((each) => (each.id === resource ? atRest(each, node) : [])),
  );
  const actions = [
    ...armingCommands(before.options, after.options),
    ...configurationActions(step, diff, check),
    ...maintenanceCommands(changes, diff.nodes),
    ...moveActions(step, moves),
    ...guestCommands(before, changes),
    ...(shutdowns.length > 0 ? [...waitFor(arrivals), ...shutdowns] : []),
  ];
  const obstacles: Obstacle[] = [
    ...obstaclesTo(changes, diff),
    ...rejectionsOf(actions.filter(isCall), step, check),
  ];
  const restsOnFailure = obstacles.some(({ isFailure }) => isFailure);
  return { actions, result: restsOnFailure ? [] : result, obstacles };
}

export function callsOf(plans: readonly Plan[]): Call[] {
  return plans.flatMap(({ actions }) => actions.filter(isCall));
}

/**
 * The manager may act between any two calls, so whatever holds a resource still comes before its
 * rules change, and whatever starts it comes after.
 */
function configurationActions(step: PreviewedStep, diff: ProxmoxDiff, check: RuleCheck): Action[] {
  const { before, after } = step;
  const [groupsKept, groupsGone] = partition(diff.groups, (edit) => edit.after !== undefined);
  const ruleEdits = orderRuleEdits(before.rules, diff.rules, check);
  // A guest that joins HA while it is off starts only once the rules are in place.
  const startLast = new Set(before.guests.filter(({ running }) => !running).map(({ id }) => id));
  if (ruleEdits.length === 0) startLast.clear();
  const resources = diff.resources.map((edit) => ({ ...edit, held: heldStill(edit, startLast) }));
  const managed = managedDuring(step);
  const separates = ruleEdits.some(({ after }) => after?.affinity === 'separate');
  return [
    ...optionCalls(before.options, after.options),
    ...resources.flatMap(({ before, held }) => (before && held ? resourceCalls(before, held) : [])),
    ...groupsKept.flatMap(groupCalls),
    ...resources.flatMap(({ before, held }) => (before ? [] : resourceCalls(undefined, held!))),
    ...(separates
      ? firstRound(
          before,
          resources.flatMap(({ held }) => held ?? []),
        )
      : []),
    ...ruleEdits.flatMap((edit) => ruleCalls(edit, managed)),
    ...resources.flatMap(({ held, after }) => (after ? resourceCalls(held, after) : [])),
    ...resources.flatMap(({ before, after: kept }) => (before && !kept ? removalCall(before, after) : [])),
    ...groupsGone.flatMap(groupCalls),
  ];
}

/** Proxmox checks a rule against the nodes that the manager knows, and it knows none until it has run. */
function firstRound({ resources }: ProxmoxCluster, edited: ProxmoxResource[]): Wait[] {
  return resources.some(({ status }) => status)
    ? []
    : waitFor(edited.flatMap((each) => atRest(each)).slice(0, 1));
}

/** The manager discards a move to a node that is not online yet, and one of a resource that is changing state. */
function moveActions({ before, after }: PreviewedStep, moves: ChangeOf<'move-resource'>[]): Action[] {
  if (moves.length === 0) return [];
  const online = new Set(before.nodes.filter(({ state }) => state === 'online').map(({ name }) => name));
  const returning = after.nodes.filter(({ name, state }) => state === 'online' && !online.has(name));
  const unready = moves.flatMap(({ resource }) => {
    const [was, is] = [before, after].map(({ resources }) => resources.find(({ id }) => id === resource));
    const isReady = was && is && isAtRest({ ...was, state: is.state }) && returning.length === 0;
    return is && !isReady ? atRest(is) : [];
  });
  const nodes = returning.map(({ name }): Expectation => ({ of: 'node', name, state: 'online' }));
  return [...waitFor([...nodes, ...unready]), ...moves.map((move) => moveCall(move, before))];
}

/** A resource with those of its new settings that can neither start nor move it. */
function heldStill(
  { before, after }: Edit<ProxmoxResource>,
  startLast: Set<string>,
): ProxmoxResource | undefined {
  if (!after) return undefined;
  if (!before)
    return startLast.has(after.id) && after.state === 'started' ? { ...after, state: 'stopped' } : after;
  return {
    ...before,
    state: after.state === 'started' ? before.state : after.state,
    failback: before.failback && after.failback,
    autoRebalance: before.autoRebalance && after.autoRebalance,
  };
}
