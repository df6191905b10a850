import type { Group } from '@berth/model';
import { FIELDS, type Written } from './fields';
import { propertiesOf, SectionReader, unlessDefault, type Complain, type Section } from './section';
import { sectionId, writeNodeList } from './values';

/** Gives undefined, after a complaint, for a section that Proxmox would drop. */
export function readGroup(section: Section, complain: Complain): Group | undefined {
  const reader = new SectionReader(section, complain);
  const id = reader.id(sectionId);
  const nodes = reader.read(FIELDS.group, 'nodes');
  const restricted = reader.read(FIELDS.group, 'restricted') ?? false;
  const nofailback = reader.read(FIELDS.group, 'nofailback') ?? false;
  const comment = reader.read(FIELDS.group, 'comment');
  const unknownKeys = reader.unknownKeys();
  if (id === undefined || !nodes) return undefined;
  return { id, nodes, restricted, nofailback, ...(comment && { comment }), ...unknownKeys };
}

export function groupSection(group: Group): Section {
  const known: Written<'group'> = {
    comment: group.comment || undefined,
    nodes: writeNodeList(group.nodes),
    nofailback: unlessDefault(group.nofailback, false),
    restricted: unlessDefault(group.restricted, false),
  };
  return { type: 'group', id: group.id, properties: propertiesOf(known, group.unknownKeys) };
}
