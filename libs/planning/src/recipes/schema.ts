import {
  guestIdSchema,
  LIMITS,
  nameSchema,
  objectionSchema,
  proxmoxNodeNameSchema,
  sectionIdSchema,
  moveSchema,
} from '@berth/model';
import { z } from 'zod';
import { planSchema } from '../plan';

const members = (least: number): z.ZodArray<typeof guestIdSchema> =>
  z
    .array(guestIdSchema)
    .min(least)
    .max(LIMITS.resources)
    .overwrite((ids) => [...new Set(ids)]);

const prefix = sectionIdSchema
  .max(LIMITS.nameLength - 16)
  .describe('The rules are named after it, with a number.');

export const recipeSchema = z
  .discriminatedUnion('recipe', [
    z.strictObject({
      recipe: z.literal('spread'),
      id: prefix,
      resources: members(2),
      over: z
        .int()
        .min(2)
        .max(LIMITS.nodes)
        .optional()
        .describe('How many nodes. Default: all but one, to leave room for maintenance.'),
    }),
    z.strictObject({ recipe: z.literal('keep-apart'), id: prefix, first: members(1), second: members(1) }),
    z.strictObject({ recipe: z.literal('confine'), resources: members(1) }),
    z.strictObject({
      recipe: z.literal('fill'),
      id: sectionIdSchema.describe('An existing rule, or with `create` a new one.'),
      from: z.enum(['tag', 'pool']),
      value: nameSchema,
      replace: z.boolean().optional().describe('Also take out the members that do not match.'),
      create: z
        .discriminatedUnion('type', [
          z.strictObject({ type: z.literal('colocation'), affinity: z.enum(['together', 'separate']) }),
          z.strictObject({
            type: z.literal('location'),
            nodes: z.array(proxmoxNodeNameSchema).min(1).max(LIMITS.nodes),
            strict: z.boolean().optional(),
          }),
        ])
        .optional(),
    }),
  ])
  .meta({ id: 'Recipe' });
export type Recipe = z.infer<typeof recipeSchema>;
export type RecipeOf<Name extends Recipe['recipe']> = Extract<Recipe, { recipe: Name }>;

export const recipeResultSchema = planSchema
  .extend({
    notes: z.array(z.string()).describe('What the rules promise, and what they leave out.'),
    moves: z.array(moveSchema),
    objection: objectionSchema
      .optional()
      .describe('Why a write would be refused, or the rules would not hold.'),
  })
  .meta({ id: 'RecipeResult' });
export type RecipeResult = z.infer<typeof recipeResultSchema>;
