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
  const occupied = occupiedNodes(undo);
  const [edits, removals]: [Change[], Change[]] = [[], []];
  for (const versions of undo.versions('nodes')) {
    const { key: node, before } = versions;
    const fate = undo.fateOf(versions, fields);
    if (fate === 'remove' && occupied.has(node))
      undo.notes.push(`${node} stays, since it holds guests. Move them, then delete it.`);
    else if (fate === 'remove') removals.push({ op: 'delete-node', node });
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

/** The Proxmox nodes that hold a guest which the undo does not delete. */
function occupiedNodes(undo: UndoContext): Set<string> {
  if (undo.cluster.manager !== 'proxmox') return new Set();
  const edited = [...undo.versions('resources'), ...undo.versions('guests')];
  const existed = new Set(edited.filter(({ before }) => before).map(({ key }) => key));
  const created = new Set(edited.map(({ key }) => key).filter((key) => !existed.has(key)));
  const staying = [...undo.cluster.resources, ...undo.cluster.guests].filter(({ id }) => !created.has(id));
  return new Set(staying.map(({ node }) => node));
}
