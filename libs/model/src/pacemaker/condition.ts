import { z } from 'zod';
import { nameSchema, textSchema } from '../text';
import { parseDate } from './values';

/** How deep conditions may nest. */
export const CONDITION_DEPTH = 16;

const id = nameSchema.optional();

const attributeTestSchema = z
  .strictObject({
    test: z.literal('attribute'),
    id,
    attribute: nameSchema,
    operation: z.enum(['eq', 'ne', 'lt', 'lte', 'gt', 'gte', 'defined', 'not_defined']),
    value: textSchema.optional(),
    compareAs: z.enum(['string', 'integer', 'number', 'version']).optional(),
    valueSource: z
      .enum(['literal', 'param', 'meta'])
      .optional()
      .describe('With `param` or `meta`, `value` names a parameter or a meta attribute of the resource.'),
  })
  .meta({ id: 'AttributeTest' });
export type AttributeTest = z.infer<typeof attributeTestSchema>;

export const DURATION_UNITS = ['years', 'months', 'weeks', 'days', 'hours', 'minutes', 'seconds'] as const;

export const CALENDAR_FIELDS = [
  'years',
  'months',
  'monthdays',
  'hours',
  'minutes',
  'seconds',
  'yeardays',
  'weekyears',
  'weeks',
  'weekdays',
  'moon',
] as const;
export type CalendarField = (typeof CALENDAR_FIELDS)[number];

const dateSchema = textSchema.refine((text) => parseDate(text) !== undefined, 'is not an ISO 8601 date');
const rangeSchema = textSchema.regex(/^(\d+-?\d*|-\d+)$/, 'write N, N-M, N- or -M');

const dateTestSchema = z
  .strictObject({
    test: z.literal('date'),
    id,
    operation: z.enum(['in_range', 'gt', 'lt', 'date_spec']),
    start: dateSchema.optional(),
    end: dateSchema.optional(),
    duration: z.partialRecord(z.enum(DURATION_UNITS), z.int().min(-1e5).max(1e5)).optional(),
    calendar: z.partialRecord(z.enum(CALENDAR_FIELDS), rangeSchema).optional().describe('For `date_spec`.'),
  })
  .meta({ id: 'DateTest' });
export type DateTest = z.infer<typeof dateTestSchema>;

const agentTestSchema = z
  .strictObject({
    test: z.literal('agent'),
    id,
    class: nameSchema.optional(),
    provider: nameSchema.optional(),
    type: nameSchema.optional(),
  })
  .meta({ id: 'AgentTest' });

const operationTestSchema = z
  .strictObject({ test: z.literal('operation'), id, name: nameSchema, interval: nameSchema.optional() })
  .meta({ id: 'OperationTest' });

export type Test =
  AttributeTest | DateTest | z.infer<typeof agentTestSchema> | z.infer<typeof operationTestSchema>;

/** Pacemaker's `<rule>`: all of its tests, or any of them. */
export interface Condition {
  test: 'all' | 'any';
  id?: string | undefined;
  of: (Condition | Test)[];
}

const nestedSchema: z.ZodType<Condition> = z
  .strictObject({
    test: z.enum(['all', 'any']),
    id,
    get of() {
      const tests = [attributeTestSchema, dateTestSchema, agentTestSchema, operationTestSchema] as const;
      return z.array(z.union([...tests, nestedSchema])).min(1);
    },
  })
  .meta({ id: 'Condition' });

// The depth is checked first, because parsing recurses.
export const conditionSchema = z.preprocess((input, context) => {
  if (!nestsWithin(input, CONDITION_DEPTH)) context.addIssue(`nests deeper than ${CONDITION_DEPTH} levels`);
  return input;
}, nestedSchema);

function nestsWithin(input: unknown, depth: number): boolean {
  const children = (input as Partial<Condition> | null | undefined)?.of;
  return !Array.isArray(children) || (depth > 0 && children.every((child) => nestsWithin(child, depth - 1)));
}

/** The tests of a condition, at any depth. */
export function testsOf(condition: Condition): Test[] {
  return condition.of.flatMap((child) => ('of' in child ? testsOf(child) : child));
}
