import { z } from 'zod';
import { clustersSchema, tokenRoleSchema } from '../access';
import { accountNameSchema } from '../credentials';

export const DEFAULT_TOKEN_DAYS = 90;

export const newTokenSchema = z
  .strictObject({
    name: accountNameSchema,
    role: tokenRoleSchema,
    clusters: clustersSchema.optional(),
    expiresAt: z.iso
      .datetime({ offset: true })
      .refine((time) => Date.parse(time) > Date.now(), 'is in the past')
      .refine((time) => new Date(time).getUTCFullYear() < 10_000, 'is too far away')
      .nullish()
      .describe(`Default: in ${DEFAULT_TOKEN_DAYS} days. Null: never.`),
  })
  .meta({ id: 'NewToken' });
export type NewToken = z.infer<typeof newTokenSchema>;

export const tokenSchema = z
  .object({
    name: z.string(),
    role: tokenRoleSchema,
    clusters: clustersSchema,
    createdBy: z.string(),
    createdAt: z.iso.datetime(),
    expiresAt: z.iso.datetime().nullable(),
  })
  .meta({ id: 'Token' });
export type Token = z.infer<typeof tokenSchema>;

export const issuedTokenSchema = tokenSchema
  .extend({ secret: z.uuid().describe('Shown this once.') })
  .meta({ id: 'IssuedToken' });
export type IssuedToken = z.infer<typeof issuedTokenSchema>;
