import type { ColocationRule, LocationRule, ProxmoxRule } from '@berth/model';
import { propertiesOf, SectionReader, unlessDefault, type Complain, type Section } from './section';
import { anyText, flag, memberList, nodeList, oneOf, sectionId, writeNodeList } from './values';

/** The types of the first proposal, which no release reads, with their successors. */
const PROPOSED_TYPES = new Map([
  ['location', 'node-affinity'],
  ['colocation', 'resource-affinity'],
]);
export const RULE_TYPES = [...PROPOSED_TYPES].flat();

const polarity = oneOf({ positive: 'positive', negative: 'negative' });
const closeness = oneOf(
  { positive: 'together', negative: 'separate', together: 'together', separate: 'separate' },
  'positive or negative',
);
const proposedState = oneOf({ enabled: true, disabled: false });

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
  const resources = reader.required(membersKey, memberList);
  const body = type === 'node-affinity' ? readLocation(reader) : readColocation(reader);
  const [disabled, stateEnabled = true] = [
    reader.optional('disable', flag),
    reader.optional('state', proposedState),
  ];
  const comment = reader.optional('comment', anyText);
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
  const nodes = reader.required('nodes', nodeList);
  const strict = reader.optional('strict', flag) ?? false;
  // To fall back on the default would turn a misspelt "negative" into its opposite.
  const affinity = reader.has('affinity') ? reader.required('affinity', polarity) : 'positive';
  return (
    nodes && affinity && { type: 'location', nodes, strict, ...(affinity === 'negative' && { affinity }) }
  );
}

function readColocation(reader: SectionReader): Omit<ColocationRule, Shared> | undefined {
  const affinity = reader.required('affinity', closeness);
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
  const known =
    rule.type === 'location'
      ? {
          nodes: writeNodeList(rule.nodes),
          resources,
          affinity: unlessDefault(rule.affinity ?? 'positive', 'positive'),
          strict: unlessDefault(rule.strict, false),
        }
      : { affinity: rule.affinity === 'together' ? 'positive' : 'negative', resources };
  return {
    type: rule.type === 'location' ? 'node-affinity' : 'resource-affinity',
    id: rule.id,
    properties: propertiesOf({ ...shared, ...known }, rule.unknownKeys),
  };
}
