import { z } from 'zod';
import { clustersSchema, roleSchema } from '../access';
import { accountNameSchema, newPasswordSchema } from '../credentials';

export const sessionSchema = z
  .object({
    user: z
      .object({ name: z.string(), role: roleSchema, clusters: clustersSchema.unwrap().optional() })
      .nullable(),
    singleSignOn: z.boolean().describe('`GET /api/auth/sso` leads to a provider.'),
    setupNeeded: z.boolean().describe('There is no administrator yet.'),
  })
  .meta({ id: 'Session' });
export type Session = z.infer<typeof sessionSchema>;

export const signInSchema = z.strictObject({ name: z.string(), password: z.string() }).meta({ id: 'SignIn' });
export type SignIn = z.infer<typeof signInSchema>;

export const passwordResetSchema = z
  .strictObject({ token: z.string().describe('What follows "#" in the link.'), password: newPasswordSchema })
  .meta({ id: 'PasswordReset' });
export type PasswordReset = z.infer<typeof passwordResetSchema>;

export const setupSchema = passwordResetSchema.extend({ name: accountNameSchema }).meta({ id: 'Setup' });
export type Setup = z.infer<typeof setupSchema>;

export const passwordChangeSchema = z
  .strictObject({ current: z.string(), password: newPasswordSchema })
  .meta({ id: 'PasswordChange' });
export type PasswordChange = z.infer<typeof passwordChangeSchema>;
