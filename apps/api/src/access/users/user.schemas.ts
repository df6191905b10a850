import { z } from 'zod';
import { clustersSchema, roleSchema } from '../access';
import { accountNameSchema, newPasswordSchema } from '../credentials';

export const newUserSchema = z
  .strictObject({
    name: accountNameSchema,
    role: roleSchema,
    clusters: clustersSchema.optional(),
    password: newPasswordSchema
      .optional()
      .describe('Leave it out, and send the user a password link instead.'),
  })
  .meta({ id: 'NewUser' });
export type NewUser = z.infer<typeof newUserSchema>;

export const userSettingsSchema = z
  .strictObject({ role: roleSchema, clusters: clustersSchema })
  .partial()
  .meta({ id: 'UserSettings' });
export type UserSettings = z.infer<typeof userSettingsSchema>;

export const userSchema = z
  .object({
    name: z.string(),
    role: roleSchema,
    clusters: clustersSchema,
    hasPassword: z.boolean(),
    singleSignOn: z.boolean().describe("Each sign-in sets the role and clusters from the user's groups."),
    createdAt: z.iso.datetime(),
  })
  .meta({ id: 'User' });
export type User = z.infer<typeof userSchema>;

export const linkSchema = z
  .object({ path: z.string().describe("To open at Berth's address."), expiresAt: z.iso.datetime() })
  .meta({ id: 'OneTimeLink' });
export type Link = z.infer<typeof linkSchema>;
