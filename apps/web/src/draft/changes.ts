import type { Change, ClusterState, Step } from '@berth/model';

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

/** What a change sets. Of two changes in a step with the same subject, only the later one counts. */
function subjectOf(change: Change): string | undefined {
  const fields = (settings: object): string => Object.keys(settings).sort().join();
  switch (change.op) {
    case 'put-rule':
      return `${change.op} ${change.rule.id}`;
    case 'put-group':
      return `${change.op} ${change.group.id}`;
    case 'set-node-state':
      return `${change.op} ${change.node}`;
    case 'move-guest':
    case 'set-guest-state':
      return `${change.op} ${change.id}`;
    case 'set-node':
      return `${change.op} ${change.node} ${fields(change.settings)}`;
    case 'move-resource':
    case 'set-resource-state':
      return `${change.op} ${change.resource}`;
    case 'set-resource':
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

/** Appends changes to those of a step, and drops what they make pointless. */
export function mergeChanges(changes: readonly Change[], added: readonly Change[]): Change[] {
  const subjects = new Set(added.map(subjectOf).filter(Boolean));
  const isSuperseded = (change: Change, index: number): boolean =>
    subjects.has(subjectOf(change)) && !isBuiltOn(change, changes, index + 1);
  return [...changes.filter((change, index) => !isSuperseded(change, index)), ...added];
}

export const changesOf = (steps: readonly Step[]): Change[] => steps.flatMap(({ changes }) => changes);

/** The changes that only ask "what if?": failures, shutdowns, and the return of a node that Berth cannot bring back. */
export function simulatedChanges(
  steps: readonly Step[],
  { connected, cluster }: Pick<ClusterState, 'connected' | 'cluster'>,
): Set<Change> {
  const reallyDown = connected ? cluster.nodes.filter(({ state }) => state === 'offline') : [];
  const down = new Set(reallyDown.map(({ name }) => name));
  const simulated = new Set<Change>();
  for (const change of changesOf(steps)) {
    if (change.op === 'fail-resource') simulated.add(change);
    if (change.op === 'shut-down-node') {
      simulated.add(change);
      down.add(change.node);
    }
    if (change.op !== 'set-node-state') continue;
    const wasDown = down.delete(change.node);
    if (change.state === 'offline') down.add(change.node);
    if (change.state === 'offline' || (wasDown && change.state === 'online')) simulated.add(change);
  }
  return simulated;
}

/** The steps that Apply writes. */
export function savedSteps(steps: readonly Step[], simulated: ReadonlySet<Change>): Step[] {
  return steps
    .map(({ changes }) => ({ changes: changes.filter((change) => !simulated.has(change)) }))
    .filter(({ changes }) => changes.length > 0);
}
