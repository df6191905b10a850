import {
  pacemakerNodeSettingsSchema,
  proxmoxNodeSettingsSchema,
  type Change,
  type NodeState,
} from '@berth/model';
import { isEmptyObject, pick } from 'es-toolkit';
import type { UndoContext } from './undo-context';

const SETTINGS = {
  proxmox: Object.keys(proxmoxNodeSettingsSchema.shape),
  pacemaker: Object.keys(pacemakerNodeSettingsSchema.shape),
};

export function undoNodes(undo: UndoContext): { edits: Change[]; removals: Change[] } {
  const fields = SETTINGS[undo.cluster.manager];
  const [edits, removals]: [Change[], Change[]] = [[], []];
  for (const versions of undo.versions('nodes')) {
    const { key: node, before } = versions;
    const fate = undo.fateOf(versions, fields);
    if (fate === 'remove') removals.push({ op: 'delete-node', node });
    if (fate === 'restore' && before) {
      edits.push({ op: 'add-node', node: { name: node, ...pick(before, fields as never[]) } });
      if (before.state !== 'online') edits.push({ op: 'set-node-state', node, state: before.state });
    }
    if (fate === 'edit') {
      const { state, ...settings } = undo.revertedSettings(versions, [...fields, 'state']);
      if (!isEmptyObject(settings)) edits.push({ op: 'set-node', node, settings });
      if (state) edits.push({ op: 'set-node-state', node, state: state as NodeState });
    }
  }
  return { edits, removals };
}
