import type { PacemakerRule, ResourceSet } from '@berth/model';
import { CLAUSE_FIELDS, CONSTRAINTS, DESCRIPTION_MARK, SET_FIELDS } from '../vocabulary';
import { element, type Element } from '../xml';
import { writeCondition } from './conditions';
import type { Writer } from './writer';

export function writeRule(writer: Writer, rule: PacemakerRule): Element[] {
  const clauses = rule.type === 'scored-location' ? (rule.clauses ?? []) : [];
  if (rule.type === 'scored-location' && clauses.length > 1 && writer.schema >= 400) {
    // From 4.0 on, a constraint holds one rule. The clauses act alone anyway.
    return clauses.flatMap((clause, index) =>
      writeRule(writer, { ...rule, id: index ? writer.claim(rule.id) : rule.id, clauses: [clause] }),
    );
  }
  const { id, kept, comment, sets = [] } = rule;
  const { element: name, fields } = CONSTRAINTS[rule.type];
  const constraint = element(name, { id, ...writer.attributes(rule, fields), ...kept?.attributes }, [
    ...sets.map((set) => writeSet(writer, set, id)),
    ...clauses.map((clause) =>
      writeCondition(writer, clause.when, id, writer.attributes(clause, CLAUSE_FIELDS)),
    ),
    ...writer.children(kept),
  ]);
  return [
    {
      ...constraint,
      comments: [...(kept?.comments ?? []), ...(comment ? [DESCRIPTION_MARK + comment] : [])],
    },
  ];
}

function writeSet(writer: Writer, set: ResourceSet, owner: string): Element {
  return element(
    'resource_set',
    { ...writer.attributes(set, SET_FIELDS), id: writer.claim(set.id ?? `${owner}-set`) },
    set.resources.map((id) => element('resource_ref', { id })),
  );
}
