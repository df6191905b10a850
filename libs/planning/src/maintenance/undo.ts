import type { Simulation } from '@berth/engine';
import { diffClusters, listOf, withGroupsAsRules, type Change, type Cluster } from '@berth/model';
import type { Context } from '../context';
import { replay, type Instruction } from '../plan';
import { bringBack } from './return';

/**
 * Takes back what `done` changed for a maintenance that has now ended, as far as that gets nothing into trouble.
 * `kept` says what has to stay.
 */
export function undoPreparations(
  start: Simulation,
  done: readonly Instruction[],
  ended: Simulation,
  context: Context,
): { plan: Instruction[]; kept: string[] } {
  const changes = done.flatMap((step) => step.changes);
  const result = { plan: [] as Instruction[], kept: [] as string[] };
  if (changes.every(({ op }) => op === 'set-node-state')) return result;

  let state = ended;
  const attempt = (step: Instruction | undefined): void => {
    if (!step) return;
    const troubles = state.standing().troubles.length;
    const tried = replay(state, [step], context);
    if (tried?.settles && tried.end.standing().troubles.length <= troubles) {
      result.plan.push(step);
      state = tried.end;
    } else result.kept.push(step.text);
  };

  attempt(startAgain(changes));
  // On Pacemaker each move back would be another outage.
  for (const change of start.guests ? changes : []) {
    if (change.op !== 'move-resource') continue;
    const home = start.placement()[change.resource]!.nodes[0]!;
    bringBack(state, [change.resource], home, context).forEach(attempt);
  }
  attempt(restoreSettings(start.cluster, state.cluster));
  return result;
}

function startAgain(changes: Change[]): Instruction | undefined {
  const ids = changes.flatMap((change) => (change.op === 'set-resource-state' ? change.resource : []));
  if (ids.length === 0) return undefined;
  return {
    text: `Start again: ${listOf(ids, Infinity)}.`,
    changes: ids.map((resource) => ({ op: 'set-resource-state', resource, state: 'started' })),
  };
}

function restoreSettings(original: Cluster, present: Cluster): Instruction | undefined {
  // A migration of the groups has no way back.
  const isMigrated =
    'groups' in original && 'groups' in present && original.groups.length > 0 && present.groups.length === 0;
  const { rules, groups, resources } = diffClusters(
    present,
    isMigrated ? withGroupsAsRules(original) : original,
  );
  const edits: { name: string; change: Change }[] = [];
  for (const { before, after } of rules) {
    const change: Change = after ? { op: 'put-rule', rule: after } : { op: 'delete-rule', id: before!.id };
    edits.push({ name: (after ?? before)!.id, change });
  }
  // A resource may have named a group that is gone, which is the same as none.
  const groupIds = 'groups' in original ? original.groups.map(({ id }) => id) : [];
  for (const { before, after } of resources) {
    if (!before || !after || !('failback' in before && 'failback' in after)) continue;
    if (before.failback === after.failback && before.group === after.group) continue;
    const settings =
      before.group === after.group
        ? { failback: after.failback }
        : { group: groupIds.find((id) => id === after.group) ?? null };
    edits.push({
      name: `the settings of ${after.id}`,
      change: { op: 'set-resource', resource: after.id, settings },
    });
  }
  for (const { before, after } of groups) {
    const change: Change = after ? { op: 'put-group', group: after } : { op: 'delete-group', id: before!.id };
    edits.push({ name: `the group ${(after ?? before)!.id}`, change });
  }
  if (edits.length === 0) return undefined;
  return {
    text: `Undo the changes to ${listOf(edits.map(({ name }) => name))}, which were only for the maintenance.`,
    changes: edits.map(({ change }) => change),
  };
}
