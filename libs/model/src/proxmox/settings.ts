import { z } from 'zod';
import { proxmoxNodeSchema, proxmoxOptionsSchema } from './cluster';
import { runsOnSchema } from './hardware';
import { guestIdSchema, lineSchema, proxmoxNodeNameSchema, sectionIdSchema } from './names';
import { proxmoxResourceSchema } from './resource';

// What an administrator may set. A field left out stays as it is; null clears one that is optional.

export const proxmoxNodeSettingsSchema = proxmoxNodeSchema
  .pick({ votes: true, attributes: true, cpus: true, memory: true })
  .partial()
  .strict();

export const proxmoxResourceSettingsSchema = proxmoxResourceSchema
  .pick({
    state: true,
    failback: true,
    maxRestart: true,
    maxRelocate: true,
    autoRebalance: true,
    tags: true,
    cpus: true,
    memory: true,
  })
  .extend({
    name: lineSchema.nullable(),
    pool: lineSchema.nullable(),
    comment: lineSchema.nullable(),
    group: sectionIdSchema.nullable(),
    runsOn: runsOnSchema.nullable(),
  })
  .partial()
  .strict();
export type ProxmoxResourceSettings = z.infer<typeof proxmoxResourceSettingsSchema>;

export const newProxmoxResourceSchema = z.strictObject({
  id: guestIdSchema,
  node: proxmoxNodeNameSchema
    .optional()
    .describe('Where a guest that the cluster does not have yet is created.'),
  ...proxmoxResourceSettingsSchema.shape,
});

export const proxmoxOptionSettingsSchema = proxmoxOptionsSchema
  .omit({ unknownKeys: true, 'settings-assumed': true })
  .partial()
  .strict();
