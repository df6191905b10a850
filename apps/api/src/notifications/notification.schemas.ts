import { clusterNameSchema, lineSchema } from '@berth/model';
import { z } from 'zod';

const clustersSchema = z
  .array(clusterNameSchema)
  .min(1)
  .max(1000)
  .nullable()
  .describe('Null: all, also later ones.');
const common = { name: lineSchema.trim().min(1).max(64), clusters: clustersSchema.default(null) };

const webhookSchema = z.strictObject({
  kind: z.literal('webhook'),
  ...common,
  url: z
    .url({ protocol: /^https?$/, error: 'give an http:// or https:// address', abort: true })
    .max(2000)
    .refine((url) => !new URL(url).username && !new URL(url).password, 'leave the user and password out'),
  format: z.enum(['plain', 'teams']).default('plain').describe('`plain` also suits Slack and Mattermost.'),
});

const mailSchema = z.strictObject({
  kind: z.literal('mail'),
  ...common,
  host: z
    .string()
    .trim()
    .regex(/^[\w.:-]{1,253}$/, 'give a host name or an address'),
  port: z.int().min(1).max(65_535).default(587),
  encryption: z.enum(['starttls', 'tls', 'none']).default('starttls'),
  login: z.strictObject({ user: lineSchema.min(1), password: lineSchema.min(1) }).optional(),
  from: z.email({ pattern: z.regexes.html5Email }),
  to: z
    .array(z.email({ pattern: z.regexes.html5Email }))
    .min(1)
    .max(50),
});

export const newNotificationSchema = z
  .discriminatedUnion('kind', [webhookSchema, mailSchema])
  .meta({ id: 'NewNotification' });
export type NewNotification = z.infer<typeof newNotificationSchema>;

export type Webhook = z.infer<typeof webhookSchema> & { signingSecret: string };
export type Mail = z.infer<typeof mailSchema>;

export const notificationSettingsSchema = z.strictObject({ clusters: clustersSchema });
export type NotificationSettings = z.infer<typeof notificationSettingsSchema>;

export const attemptSchema = z
  .object({ at: z.iso.datetime(), failure: z.string().nullable().describe('Null if it was delivered.') })
  .meta({ id: 'DeliveryAttempt' });
export type Attempt = z.infer<typeof attemptSchema>;

export const notificationSchema = z
  .object({
    id: z.uuid(),
    name: z.string(),
    kind: z.enum(['webhook', 'mail']),
    host: z.string().describe('The rest of the address is a secret.'),
    clusters: clustersSchema,
    lastAttempt: attemptSchema.nullable(),
  })
  .meta({ id: 'Notification' });
export type Notification = z.infer<typeof notificationSchema>;

export const createdNotificationSchema = notificationSchema
  .extend({ signingSecret: z.string().optional().describe("A webhook's. It is shown only now.") })
  .meta({ id: 'CreatedNotification' });
export type CreatedNotification = z.infer<typeof createdNotificationSchema>;
