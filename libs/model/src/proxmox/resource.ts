import { z } from 'zod';
import { bytesSchema, cpusSchema, resourceFields } from '../base';
import { hardwareSchema, runsOnSchema } from './hardware';
import {
  guestIdSchema,
  lineSchema,
  proxmoxNodeNameSchema,
  sectionIdSchema,
  unknownKeysSchema,
} from './names';

/** A VM or container. A cluster lists under `guests` only those that HA does not manage. */
export const guestSchema = z
  .object({
    id: guestIdSchema,
    kind: z.enum(['vm', 'ct']),
    name: lineSchema.optional(),
    tags: z.array(lineSchema),
    pool: lineSchema.optional(),
    node: proxmoxNodeNameSchema,
    running: z.boolean(),
    paused: z.literal(true).optional().describe('It runs, but the scheduler does not count it as load.'),
    cpus: cpusSchema.nullable().describe('Null if unknown. 0 means all the CPUs of its node.'),
    memory: bytesSchema.nullable().describe('Bytes. Null if unknown.'),
    usedCpus: cpusSchema,
    usedMemory: bytesSchema,
    hardware: hardwareSchema.optional().describe('Absent if its configuration was never read.'),
    runsOn: runsOnSchema.optional(),
  })
  .meta({ id: 'Guest' });
export type Guest = z.infer<typeof guestSchema>;

export const phaseSchema = z.enum([
  'stopped',
  'request_start',
  'request_start_balance',
  'started',
  'migrate',
  'relocate',
  'request_stop',
  'recovery',
  'error',
  'freeze',
]);
export type Phase = z.infer<typeof phaseSchema>;

/** What the manager remembers of a resource. */
const haStatusSchema = z
  .object({
    phase: phaseSchema,
    confirmed: z.boolean().describe('The manager has seen it start since its phase last changed.'),
    target: proxmoxNodeNameSchema.optional(),
    moveFailed: z
      .literal(true)
      .optional()
      .describe('Its move has failed, and the manager has yet to read that.'),
    failedNodes: z.array(proxmoxNodeNameSchema).optional(),
    maintenanceNode: proxmoxNodeNameSchema.optional().describe('Where it returns after maintenance.'),
  })
  .meta({ id: 'HaStatus' });
export type HaStatus = z.infer<typeof haStatusSchema>;

const attemptsSchema = z.int().min(0).max(1e6);

export const proxmoxResourceSchema = z
  .object({
    ...resourceFields,
    ...guestSchema.shape,
    comment: lineSchema.optional(),
    failback: z.boolean(),
    maxRestart: attemptsSchema,
    maxRelocate: attemptsSchema,
    autoRebalance: z.boolean(),
    group: sectionIdSchema.optional(),
    unknownKeys: unknownKeysSchema.optional(),
    assumed: z
      .literal(true)
      .optional()
      .describe('No imported file told where it is, so its node is a guess.'),
    status: haStatusSchema.nullable().describe('Null while the manager has not taken it up, or ignores it.'),
  })
  .meta({ id: 'ProxmoxResource' });
export type ProxmoxResource = z.infer<typeof proxmoxResourceSchema>;

export const PROXMOX_RESOURCE_DEFAULTS = {
  state: 'started',
  failback: true,
  maxRestart: 1,
  maxRelocate: 1,
  autoRebalance: true,
} as const satisfies Partial<ProxmoxResource>;

/** A stopped guest of unknown size. */
export function blankGuest(id: string, node: string): Guest {
  const kind = id.startsWith('ct:') ? 'ct' : 'vm';
  return { id, kind, tags: [], node, running: false, cpus: null, memory: null, usedCpus: 0, usedMemory: 0 };
}

/** How the manager sees a guest of which it says nothing itself. */
export function observedStatus({ running }: Guest): HaStatus {
  return { phase: running ? 'started' : 'stopped', confirmed: running };
}
