import { z } from 'zod';
import { nodeStateSchema, requestedStateSchema } from './base';
import { ruleSchema } from './cluster';
import {
  newPacemakerResourceSchema,
  pacemakerNodeSettingsSchema,
  pacemakerOptionSettingsSchema,
  pacemakerResourceSettingsSchema,
} from './pacemaker';
import {
  groupSchema,
  newProxmoxResourceSchema,
  proxmoxNodeSettingsSchema,
  proxmoxOptionSettingsSchema,
  proxmoxResourceSettingsSchema,
} from './proxmox';
import { nameSchema, textSchema } from './text';

// Settings take either manager's fields here. The engine refuses those of the other manager.

export const nodeSettingsSchema = z
  .strictObject({ ...pacemakerNodeSettingsSchema.shape, ...proxmoxNodeSettingsSchema.shape })
  .meta({ id: 'NodeSettings' });

export const resourceSettingsSchema = z
  .strictObject({ ...proxmoxResourceSettingsSchema.shape, ...pacemakerResourceSettingsSchema.shape })
  .meta({ id: 'ResourceSettings' });

export const optionSettingsSchema = z
  .strictObject({ ...proxmoxOptionSettingsSchema.shape, ...pacemakerOptionSettingsSchema.shape })
  .meta({ id: 'OptionSettings' });

export const newNodeSchema = z
  .strictObject({ name: nameSchema, ...nodeSettingsSchema.shape })
  .meta({ id: 'NewNode' });

export const newResourceSchema = z
  .union([newProxmoxResourceSchema, newPacemakerResourceSchema])
  .meta({ id: 'NewResource' });

const [node, resource, id] = [nameSchema, nameSchema, nameSchema];
const relocate = z.boolean().optional().describe('Stop it and start it there, instead of migrating it.');

export const changeSchema = z
  .discriminatedUnion('op', [
    z.strictObject({ op: z.literal('add-node'), node: newNodeSchema }),
    z.strictObject({ op: z.literal('set-node'), node, settings: nodeSettingsSchema }),
    z.strictObject({ op: z.literal('set-node-state'), node, state: nodeStateSchema }),
    z.strictObject({
      op: z.literal('shut-down-node'),
      node,
      reboot: z.boolean().default(false).describe('Either way, the node is away until it is set online.'),
    }),
    z.strictObject({
      op: z.literal('set-node-attribute'),
      node,
      name: nameSchema,
      value: textSchema.nullable(),
    }),
    z.strictObject({ op: z.literal('delete-node'), node }),

    z.strictObject({ op: z.literal('add-resource'), resource: newResourceSchema }),
    z.strictObject({ op: z.literal('set-resource'), resource, settings: resourceSettingsSchema }),
    z.strictObject({ op: z.literal('set-resource-state'), resource, state: requestedStateSchema }),
    z.strictObject({ op: z.literal('move-resource'), resource, node, relocate }),
    z.strictObject({ op: z.literal('fail-resource'), resource, node }),
    z.strictObject({
      op: z.literal('delete-resource'),
      resource,
      purge: z.boolean().optional().describe('False leaves it in its rules. Default true.'),
    }),

    z.strictObject({ op: z.literal('move-guest'), id, node, relocate }),
    z.strictObject({ op: z.literal('set-guest-state'), id, state: z.enum(['started', 'stopped']) }),
    z.strictObject({ op: z.literal('delete-guest'), id }),

    z.strictObject({ op: z.literal('put-rule'), rule: ruleSchema }),
    z.strictObject({ op: z.literal('add-rule-member'), id, resource }),
    z.strictObject({ op: z.literal('remove-rule-member'), id, resource }),
    z.strictObject({ op: z.literal('delete-rule'), id }),

    z.strictObject({ op: z.literal('put-group'), group: groupSchema }),
    z.strictObject({ op: z.literal('delete-group'), id }),
    z.strictObject({ op: z.literal('migrate-groups') }),

    z.strictObject({ op: z.literal('set-options'), options: optionSettingsSchema }),
  ])
  .meta({ id: 'Change' });

export type Change = z.infer<typeof changeSchema>;
export type ChangeOf<Op extends Change['op']> = Extract<Change, { op: Op }>;

/** Changes that take effect together. */
export const stepSchema = z.object({ changes: z.array(changeSchema) }).meta({ id: 'Step' });
export type Step = z.infer<typeof stepSchema>;
