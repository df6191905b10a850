import { MASK, type Change, type ClusterState, type Step } from '@berth/model';
import { flattenObject, isEqual } from 'es-toolkit';

/** The rule that a change is about, if it is about one. */
export function ruleIdOf(change: Change): string | undefined {
  switch (change.op) {
    case 'put-rule':
      return change.rule.id;
    case 'add-rule-member':
    case 'remove-rule-member':
    case 'delete-rule':
      return change.id;
    default:
      return undefined;
  }
}

export function withRuleId(change: Change, id: string): Change {
  if (change.op === 'put-rule') return { ...change, rule: { ...change.rule, id } };
  return ruleIdOf(change) === undefined ? change : ({ ...change, id } as Change);
}

/** What a change sets. Of two changes in a step with the same subject, only the later one counts. */
function subjectOf(change: Change): string | undefined {
  const fields = (settings: object): string => Object.keys(settings).sort().join();
  switch (change.op) {
    case 'put-rule':
      return `${change.op} ${change.rule.id}`;
    case 'put-group':
      return `${change.op} ${change.group.id}`;
    case 'move-guest':
    case 'set-guest-state':
      return `${change.op} ${change.id}`;
    case 'set-node':
      return `${change.op} ${change.node} ${fields(change.settings)}`;
    case 'move-resource':
    case 'set-resource-state':
      return `${change.op} ${change.resource}`;
    case 'set-resource':
      // Leaving a group and joining it again changes its order, so neither makes the other pointless.
      if ('parent' in change.settings) return undefined;
      return `${change.op} ${change.resource} ${fields(change.settings)}`;
    case 'fail-resource':
      return `${change.op} ${change.resource} ${change.node}`;
    case 'set-options':
      return `${change.op} ${fields(change.options)}`;
    default:
      return undefined;
  }
}

/** Whether a change from `start` on may only work, or work as it does, because `earlier` came first. */
function isBuiltOn(earlier: Change, changes: readonly Change[], start: number): boolean {
  const later = (test: (change: Change) => boolean): boolean => changes.slice(start).some(test);
  switch (earlier.op) {
    case 'put-rule':
      return later((change) => ruleIdOf(change) === earlier.rule.id);
    case 'put-group':
      return later(({ op }) => op !== 'put-group');
    case 'set-resource':
      return (
        'group' in earlier.settings && later(({ op }) => op === 'migrate-groups' || op === 'delete-group')
      );
    case 'set-options':
      return (
        ('use-location-rules' in earlier.options || 'tags' in earlier.options) &&
        later(({ op }) => op !== 'set-options')
      );
    default:
      return false;
  }
}

/** Whether `later` has a mask that stands for a value which `earlier` gives. */
function masksValueOf(earlier: Change, later: Change): boolean {
  const given = flattenObject(earlier);
  return Object.entries(flattenObject(later)).some(([path, value]) => value === MASK && given[path] !== MASK);
}

/** The changes of a step that further ones make pointless. */
export function supersededIn(step: readonly Change[], added: readonly Change[]): Set<Change> {
  const bySubject = new Map(added.map((change) => [subjectOf(change), change]));
  bySubject.delete(undefined);
  const isSuperseded = (change: Change, index: number): boolean => {
    const later = bySubject.get(subjectOf(change));
    return later !== undefined && !isBuiltOn(change, step, index + 1) && !masksValueOf(change, later);
  };
  return new Set(step.filter(isSuperseded));
}

const isMove = ({ op }: Change): boolean => op === 'move-resource' || op === 'move-guest';

/** The node that fails, shuts down, returns, or enters or leaves maintenance. */
export function nodeEventOf(change: Change): string | undefined {
  return change.op === 'set-node-state' || change.op === 'shut-down-node' ? change.node : undefined;
}

/**
 * Whether changes that were offered on the cluster after a step must also come after it. The changes of one step
 * take effect together, so a manual move would be judged before the manager has acted on the rest, or be lost to it.
 */
export function needsLaterStep(step: readonly Change[], added: readonly Change[]): boolean {
  if (step.length === 0) return false;
  const all = [...step, ...added];
  const nodes = new Set(step.flatMap((change) => nodeEventOf(change) ?? []));
  const deletes = added.some(({ op }) => op === 'delete-resource' || op === 'delete-node');
  return (
    (all.some(isMove) && !all.every(isMove)) ||
    added.some((change) => nodes.has(nodeEventOf(change) ?? '')) ||
    (deletes && step.some(({ op }) => op === 'fail-resource'))
  );
}

/** As when a button is pressed again before the page has followed. */
export function repeatsNodeEvent(step: readonly Change[], added: readonly Change[]): boolean {
  return added.every((change) => nodeEventOf(change) && step.some((other) => isEqual(other, change)));
}

export const changesOf = (steps: readonly Step[]): Change[] => steps.flatMap(({ changes }) => changes);

/** The changes that only ask "what if?": failures, shutdowns, and the return of a node that Berth cannot bring back. */
export function simulatedChanges(
  steps: readonly Step[],
  { connected, cluster }: Pick<ClusterState, 'connected' | 'cluster'>,
): Set<Change> {
  const reallyDown = connected ? cluster.nodes.filter(({ state }) => state === 'offline') : [];
  const down = new Set(reallyDown.map(({ name }) => name));
  const inMaintenance = new Set(
    cluster.nodes.flatMap(({ name, state }) => (state === 'maintenance' ? name : [])),
  );
  const simulated = new Set<Change>();
  for (const change of changesOf(steps)) {
    const node = nodeEventOf(change);
    if (change.op === 'fail-resource') simulated.add(change);
    if (node === undefined) continue;
    const state = change.op === 'set-node-state' ? change.state : 'offline';
    const wasDown = down.delete(node);
    if (state === 'offline') down.add(node);
    if (state === 'maintenance') inMaintenance.add(node);
    // A return that also ends a maintenance is saved, or the node would stay in it.
    if (state === 'offline' || (state === 'online' && !inMaintenance.delete(node) && wasDown))
      simulated.add(change);
  }
  return simulated;
}

/** The steps that Apply writes. */
export function savedSteps(steps: readonly Step[], simulated: ReadonlySet<Change>): Step[] {
  return steps
    .map(({ changes }) => ({ changes: changes.filter((change) => !simulated.has(change)) }))
    .filter(({ changes }) => changes.length > 0);
}
