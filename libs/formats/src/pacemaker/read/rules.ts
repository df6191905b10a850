import {
  isManualMove,
  pacemakerRuleSchema,
  parseScore,
  type OrderRule,
  type PacemakerRule,
} from '@berth/model';
import { remove } from 'es-toolkit';
import { z } from 'zod';
import { CLAUSE_FIELDS, CONSTRAINTS, DESCRIPTION_MARK, SET_FIELDS } from '../vocabulary';
import { childrenNamed, type Element } from '../xml';
import { AS_IS, compiledForMany } from './compiled';
import { readCondition } from './conditions';
import { readFields } from './fields';
import type { Reader } from './reader';

const TYPES = new Map(
  Object.entries(CONSTRAINTS).map(([type, { element, fields }]) => [
    element,
    { type, fields, attributes: ['id', 'score', ...Object.values(fields)] },
  ]),
);

/** For each element, the schema of a constraint with nothing inside, which most are. It is quick to compile. */
const FLAT_SCHEMAS = new Map(
  pacemakerRuleSchema.options.map((schema: z.ZodObject<{ type: z.ZodLiteral<PacemakerRule['type']> }>) => {
    const none = z.never().optional();
    const flat = compiledForMany(
      () => schema.safeExtend({ sets: none, clauses: none }) as z.ZodType as z.ZodType<PacemakerRule>,
    );
    return [CONSTRAINTS[schema.shape.type.value].element, flat];
  }),
);

/** The constraints as rules, and the elements that are none that Berth knows. */
export function readRules(reader: Reader, section: Element): { rules: PacemakerRule[]; unread: Element[] } {
  const rules = new Map<string, PacemakerRule>();
  const unread: Element[] = [];
  for (const element of section.children) {
    // Reading takes the comments out, and one that is kept whole needs them.
    const { comments } = element;
    element.comments &&= [...element.comments];
    const flat = element.children.length === 0 ? FLAT_SCHEMAS.get(element.name) : undefined;
    const schema = flat?.(section.children.length) ?? pacemakerRuleSchema;
    const { data: rule, error } = schema.safeParse(readRule(reader, element), AS_IS);
    if (error) {
      const { path, message } = error.issues[0]!;
      const name = element.attributes.id ?? `<${element.name}>`;
      const cause = [...path, message].join(': ');
      reader.note('warning', 'unread-constraint', `${name} is kept, but not applied (${cause}).`, element);
      unread.push({ ...element, comments });
      continue;
    }
    if (rules.has(rule.id)) throw reader.refusal(`Two constraints have the id "${rule.id}".`, element);
    rules.set(rule.id, rule);
    if (isManualMove(rule)) {
      const message = `${rule.id} is left over from a manual move or ban, and applies until it is deleted.`;
      reader.note('warning', 'leftover-move', message, element);
    }
  }
  return { rules: [...rules.values()], unread };
}

function readRule(reader: Reader, element: Element): unknown {
  const known = TYPES.get(element.name);
  if (!known) return { type: element.name };
  const { type, fields, attributes } = known;
  const id = reader.required(element, 'id');
  const [description] = remove(element.comments ?? [], (text) => text.startsWith(DESCRIPTION_MARK));
  const comment = description?.slice(DESCRIPTION_MARK.length);
  const sets = childrenNamed(element, 'resource_set').map((set) => readSet(reader.resolve(set)));
  const clauses = childrenNamed(element, 'rule').map((rule) => ({
    ...readFields(reader.resolve(rule), CLAUSE_FIELDS),
    when: readCondition(reader, rule),
  }));
  const rule = readFields(element, fields);
  rule.type = type;
  rule.id = id;
  if (type === 'scored-colocation') rule.score ??= 0;
  if (type === 'order' && element.attributes.score !== undefined)
    rule.kind ??= kindOfScore(element.attributes.score);
  if (comment) rule.comment = comment;
  if (sets.length > 0) rule.sets = sets;
  if (clauses.length > 0) rule.clauses = clauses;
  return Object.assign(rule, reader.keep(element, attributes, ['resource_set', 'rule']));
}

/** The old spelling of an order's kind. */
function kindOfScore(score: string): OrderRule['kind'] {
  return parseScore(score) === 0 ? 'Optional' : 'Mandatory';
}

function readSet(set: Element): unknown {
  const resources = childrenNamed(set, 'resource_ref').map(({ attributes }) => attributes.id);
  return { ...readFields(set, SET_FIELDS), resources };
}
