import { z } from 'zod';
import { ruleFields } from '../base';
import { LIMITS } from '../limits';
import { nameSchema, textSchema } from '../text';
import { keptSchema } from './block';
import { conditionSchema } from './condition';
import { roleSchema, scoreSchema } from './values';

const orderActionSchema = z.enum(['start', 'stop', 'promote', 'demote']);
export type OrderAction = z.infer<typeof orderActionSchema>;

const orderKindSchema = z.enum(['Mandatory', 'Optional', 'Serialize']);
const member = nameSchema.optional().describe('A resource, a tag or a template.');

const resourceSetSchema = z
  .strictObject({
    id: nameSchema.optional(),
    resources: z.array(nameSchema).min(1).max(LIMITS.resources),
    sequential: z.boolean().optional(),
    requireAll: z.boolean().optional(),
    ordering: z.enum(['group', 'listed']).optional(),
    role: roleSchema.optional(),
    action: orderActionSchema.optional(),
    kind: orderKindSchema.optional(),
    score: scoreSchema.optional(),
  })
  .meta({ id: 'ResourceSet' });
export type ResourceSet = z.infer<typeof resourceSetSchema>;

const fields = {
  ...ruleFields,
  sets: z.array(resourceSetSchema).min(1).optional(),
  kept: keptSchema.optional(),
};

const given = (...values: unknown[]): number => values.filter((value) => value !== undefined).length;

const clauseSchema = z
  .strictObject({
    score: scoreSchema.optional(),
    scoreAttribute: nameSchema.optional().describe("The node attribute that holds each node's score."),
    role: roleSchema.optional(),
    when: conditionSchema,
  })
  .refine((clause) => given(clause.score, clause.scoreAttribute) === 1, 'give `score` or `scoreAttribute`')
  .meta({ id: 'Clause' });
export type Clause = z.infer<typeof clauseSchema>;

const scoredLocationSchema = z
  .strictObject({
    type: z.literal('scored-location'),
    ...fields,
    resource: member,
    pattern: textSchema.optional().describe('A regular expression over ids. A leading `!` inverts it.'),
    node: nameSchema.optional(),
    score: scoreSchema.optional(),
    clauses: z.array(clauseSchema).min(1).optional().describe('Each scores the nodes where it holds.'),
    role: roleSchema.optional(),
    discovery: z.enum(['always', 'never', 'exclusive']).optional(),
  })
  .refine(
    (rule) => given(rule.resource, rule.pattern, rule.sets) === 1,
    'give `resource`, `pattern` or `sets`',
  )
  .refine(
    (rule) => given(rule.node, rule.score) === (rule.clauses ? 0 : 2),
    'give `node` and `score`, or `clauses`',
  )
  .meta({ id: 'ScoredLocation' });
export type ScoredLocation = z.infer<typeof scoredLocationSchema>;

const scoredColocationSchema = z
  .strictObject({
    type: z.literal('scored-colocation'),
    ...fields,
    resource: member.describe('The follower.'),
    with: member.describe('The leader, which is placed first.'),
    score: scoreSchema,
    role: roleSchema.optional(),
    withRole: roleSchema.optional(),
    nodeAttribute: nameSchema.optional().describe('Nodes with the same value count as the same place.'),
    influence: z.boolean().optional().describe("False: the follower's wishes do not move a running leader."),
  })
  .refine(
    (rule) => given(rule.resource, rule.with) === (rule.sets ? 0 : 2),
    'give `resource` and `with`, or `sets`',
  )
  .meta({ id: 'ScoredColocation' });
export type ScoredColocation = z.infer<typeof scoredColocationSchema>;

const orderRuleSchema = z
  .strictObject({
    type: z.literal('order'),
    ...fields,
    first: member,
    second: member,
    firstAction: orderActionSchema.optional(),
    secondAction: orderActionSchema.optional(),
    kind: orderKindSchema.optional(),
    symmetrical: z.boolean().optional(),
    requireAll: z.boolean().optional(),
  })
  .refine(
    (rule) => given(rule.first, rule.second) === (rule.sets ? 0 : 2),
    'give `first` and `second`, or `sets`',
  )
  .meta({ id: 'OrderRule' });
export type OrderRule = z.infer<typeof orderRuleSchema>;

const ticketRuleSchema = z
  .strictObject({
    type: z.literal('ticket'),
    ...fields,
    resource: member,
    role: roleSchema.optional(),
    ticket: nameSchema,
    lossPolicy: z.enum(['stop', 'demote', 'fence', 'freeze']).optional(),
  })
  .refine((rule) => given(rule.resource, rule.sets) === 1, 'give `resource` or `sets`')
  .meta({ id: 'TicketRule' });
export type TicketRule = z.infer<typeof ticketRuleSchema>;

export const pacemakerRuleSchema = z.discriminatedUnion('type', [
  scoredLocationSchema,
  scoredColocationSchema,
  orderRuleSchema,
  ticketRuleSchema,
]);
export type PacemakerRule = z.infer<typeof pacemakerRuleSchema>;

/** The resources, tags and templates that a rule names. */
export function pacemakerRuleMembers(rule: PacemakerRule): string[] {
  if (rule.sets) return [...new Set(rule.sets.flatMap(({ resources }) => resources))];
  const named =
    rule.type === 'order'
      ? [rule.first, rule.second]
      : [rule.resource, rule.type === 'scored-colocation' ? rule.with : undefined];
  return named.filter((id) => id !== undefined);
}

/** A constraint that `pcs resource move` or `ban` made, which stays until someone clears it. */
export function isManualMove({ type, id }: { type: string; id: string }): boolean {
  return type === 'scored-location' && /^cli-(prefer|ban|standby)-/.test(id);
}
