import { listOf, type Change, type Manager, type NodeState } from '@berth/model';
import { isPlainObject } from 'es-toolkit';
import { MANAGERS } from '../managers';
import { fieldLabel, formatValue } from './values';

function settingsOf(settings: object): string {
  return Object.entries(settings)
    .map(([field, value]: [string, unknown]) => {
      const isNested = isPlainObject(value) || field === 'operations';
      return isNested ? fieldLabel(field) : `${fieldLabel(field)} ${formatValue(value, field)}`;
    })
    .join(', ');
}

function nodeEvent(node: string, state: NodeState, manager: Manager): string {
  if (state === 'maintenance') return `${node} goes into ${MANAGERS[manager].maintenance}`;
  return state === 'offline' ? `${node} fails` : `${node} comes back`;
}

function placeInParent(who: string, parent: string | null | undefined): string {
  return parent ? `Put ${who} last in ${parent}` : `Take ${who} out of its group or clone`;
}

/** One line about a change. `who` stands in for its resource, where several have the same change. */
export function describeChange(change: Change, manager: Manager, who?: string): string {
  switch (change.op) {
    case 'add-node':
      return `Add node ${change.node.name}`;
    case 'set-node':
      return `Edit ${change.node}: ${settingsOf(change.settings)}`;
    case 'set-node-state':
      return nodeEvent(change.node, change.state, manager);
    case 'shut-down-node':
      return `${change.node} ${change.reboot ? 'reboots' : 'shuts down'}`;
    case 'set-node-attribute':
      return `Set ${change.name} of ${change.node} to ${formatValue(change.value)}`;
    case 'delete-node':
      return `Remove node ${change.node}`;
    case 'add-resource':
      return `Add resource ${change.resource.id}`;
    case 'set-resource':
      if (Object.keys(change.settings).join() === 'parent')
        return placeInParent(who ?? change.resource, change.settings.parent);
      return `Edit ${who ?? change.resource}: ${settingsOf(change.settings)}`;
    case 'set-resource-state':
      return `Set ${who ?? change.resource} to ${change.state}`;
    case 'move-resource':
      return `${change.relocate ? 'Relocate' : 'Move'} ${who ?? change.resource} to ${change.node}`;
    case 'fail-resource':
      return `${who ?? change.resource} cannot start on ${change.node}`;
    case 'delete-resource':
      return MANAGERS[manager].removal.of(who ?? change.resource);
    case 'move-guest':
      return `${change.relocate ? 'Relocate' : 'Move'} ${change.id}, outside HA, to ${change.node}`;
    case 'set-guest-state':
      return `${change.state === 'started' ? 'Start' : 'Shut down'} ${change.id}, outside HA`;
    case 'delete-guest':
      return `Forget guest ${change.id}`;
    case 'put-rule':
      return `Save rule ${change.rule.id}${change.rule.enabled ? '' : ', disabled'}`;
    case 'add-rule-member':
      return `Add ${who ?? change.resource} to ${change.id}`;
    case 'remove-rule-member':
      return `Take ${who ?? change.resource} out of ${change.id}`;
    case 'delete-rule':
      return `Delete rule ${change.id}`;
    case 'put-group':
      return `Save group ${change.group.id}`;
    case 'delete-group':
      return `Delete group ${change.id}`;
    case 'migrate-groups':
      return 'Turn the groups into rules';
    case 'set-options':
      return `Set ${settingsOf(change.options)}`;
  }
}

interface ChangeLine {
  text: string;
  changes: Change[];
}

/** A line for each change, but one for a bulk edit. */
export function describeChanges(changes: readonly Change[], manager: Manager): ChangeLine[] {
  const runs: { likeness: string; resources: string[]; changes: Change[] }[] = [];
  for (const change of changes) {
    const resource =
      'resource' in change && typeof change.resource === 'string' ? change.resource : undefined;
    const likeness = JSON.stringify(resource ? { ...change, resource: '' } : change);
    if (runs.at(-1)?.likeness !== likeness) runs.push({ likeness, resources: [], changes: [] });
    runs.at(-1)!.changes.push(change);
    if (resource) runs.at(-1)!.resources.push(resource);
  }
  return runs.map(({ resources, changes }) => ({
    text: describeChange(changes[0]!, manager, listOf(resources, 3)),
    changes,
  }));
}
