import type { ColocationRule, LocationRule, ProxmoxRule } from '@berth/model';
import { FIELDS, PROPOSED_FIELDS, RULE_FIELDS, type SectionKind, type Written } from './fields';
import { propertiesOf, SectionReader, unlessDefault, type Complain, type Section } from './section';
import { sectionId, writeNodeList } from './values';

/** The types of the first proposal, which no release reads, with their successors. */
const PROPOSED_TYPES = new Map([
  ['location', 'node-affinity'],
  ['colocation', 'resource-affinity'],
]);
export const RULE_TYPES = [...PROPOSED_TYPES].flat();

type Shared = 'id' | 'enabled' | 'comment' | 'resources';

/** Gives undefined, after a complaint, for a section that Proxmox would drop. */
export function readRule(section: Section, complain: Complain): ProxmoxRule | undefined {
  const reader = new SectionReader(section, complain);
  const type = PROPOSED_TYPES.get(section.type) ?? section.type;
  const membersKey = reader.has('services') && !reader.has('resources') ? 'services' : 'resources';
  const proposed = proposedWords(section, membersKey);
  if (proposed.length > 0) {
    reader.warn('first-proposal', `no release of Proxmox reads ${proposed.join('; ')}.`);
  }

  const id = reader.id(sectionId);
  const resources =
    membersKey === 'services'
      ? reader.read(PROPOSED_FIELDS, 'services')
      : reader.read(RULE_FIELDS, 'resources');
  const body = type === 'node-affinity' ? readLocation(reader) : readColocation(reader);
  const disabled = reader.read(RULE_FIELDS, 'disable');
  const stateEnabled = reader.read(PROPOSED_FIELDS, 'state') ?? true;
  const comment = reader.read(RULE_FIELDS, 'comment');
  const unknownKeys = reader.unknownKeys();
  if (id === undefined || !resources || !body) return undefined;
  return {
    id,
    ...body,
    resources,
    enabled: stateEnabled && !disabled,
    ...(comment && { comment }),
    ...unknownKeys,
  };
}

function readLocation(reader: SectionReader): Omit<LocationRule, Shared> | undefined {
  const fields = FIELDS['node-affinity'];
  const nodes = reader.read(fields, 'nodes');
  const strict = reader.read(fields, 'strict') ?? false;
  const affinity = reader.has('affinity') ? reader.read(fields, 'affinity') : 'positive';
  return (
    nodes && affinity && { type: 'location', nodes, strict, ...(affinity === 'negative' && { affinity }) }
  );
}

function readColocation(reader: SectionReader): Omit<ColocationRule, Shared> | undefined {
  const affinity = reader.read(FIELDS['resource-affinity'], 'affinity');
  return affinity && { type: 'colocation', affinity };
}

function proposedWords({ type, properties: { affinity, state } }: Section, membersKey: string): string[] {
  return [
    PROPOSED_TYPES.has(type) && `"${type}" (write "${PROPOSED_TYPES.get(type)}")`,
    membersKey === 'services' && '"services" (write "resources")',
    affinity === 'together' && '"together" (write "positive")',
    affinity === 'separate' && '"separate" (write "negative")',
    state !== undefined && '"state" (write "disable", or nothing)',
  ].filter((words) => words !== false);
}

export function ruleSection(rule: ProxmoxRule): Section {
  const shared = { comment: rule.comment || undefined, disable: unlessDefault(!rule.enabled, false) };
  const resources = rule.resources.join(',');
  const section = <Kind extends SectionKind>(type: Kind, known: Written<Kind>): Section => ({
    type,
    id: rule.id,
    properties: propertiesOf(known, rule.unknownKeys),
  });
  if (rule.type === 'colocation') {
    const affinity = rule.affinity === 'together' ? 'positive' : 'negative';
    return section('resource-affinity', { ...shared, affinity, resources });
  }
  return section('node-affinity', {
    ...shared,
    nodes: writeNodeList(rule.nodes),
    resources,
    affinity: unlessDefault(rule.affinity ?? 'positive', 'positive'),
    strict: unlessDefault(rule.strict, false),
  });
}
