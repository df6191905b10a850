import { z } from 'zod';
import { nameSchema, textSchema } from './text';

export const managerSchema = z.enum(['proxmox', 'pacemaker']);
export type Manager = z.infer<typeof managerSchema>;

export const nodeStateSchema = z.enum(['online', 'offline', 'maintenance']);
export type NodeState = z.infer<typeof nodeStateSchema>;

export const requestedStateSchema = z.enum(['started', 'stopped', 'disabled', 'ignored']);
export type RequestedState = z.infer<typeof requestedStateSchema>;

export const cpusSchema = z.number().min(0).max(1e6);
export const bytesSchema = z
  .number()
  .min(0)
  .max(2 ** 60);
export const votesSchema = z.int().min(0).max(1000);

/** What a node has under every manager. */
export const nodeFields = {
  name: nameSchema,
  state: nodeStateSchema,
  votes: votesSchema,
  attributes: z.record(nameSchema, textSchema).describe('Labels such as the rack or site.'),
};

/** What a resource has under every manager. Each adds a `kind` of its own. */
export const resourceFields = {
  id: nameSchema,
  state: requestedStateSchema.describe('The state that the administrator asks for.'),
  comment: textSchema.optional(),
};

/** What a rule has under every manager. Each adds a `type` of its own. */
export const ruleFields = {
  id: nameSchema,
  enabled: z.boolean().default(true),
  comment: textSchema.optional(),
};
