import { z } from 'zod';
import { cpusSchema } from '../base';
import { LIMITS } from '../limits';
import { nameSchema } from '../text';
import { proxmoxNodeNameSchema } from './names';

const keySchema = nameSchema.describe('The key in its configuration, such as `scsi0`.');

export const nodeNamesSchema = z.array(proxmoxNodeNameSchema).max(LIMITS.nodes);

export const mappingKindSchema = z.enum(['pci', 'usb', 'directory']);

const volumeSchema = z
  .object({
    key: keySchema,
    storage: nameSchema,
    kind: z.enum(['disk', 'iso', 'cloud-init']),
    replicate: z.literal(false).optional().describe('Replication jobs skip it.'),
  })
  .meta({ id: 'Volume' });
export type Volume = z.infer<typeof volumeSchema>;

/** Something of one host that a guest is given directly, and not through a mapping. */
const hostDeviceSchema = z
  .object({
    key: keySchema,
    kind: z
      .enum(['pci', 'device', 'bind-mount', 'drive', 'usb', 'serial'])
      .describe("`device` is a container's `devN`; `drive` is a host drive or path."),
  })
  .meta({ id: 'HostDevice' });
export type HostDevice = z.infer<typeof hostDeviceSchema>;

const replicaSchema = z
  .object({
    node: proxmoxNodeNameSchema,
    schedule: nameSchema,
    longestInterval: z.number().min(0).nullable().describe('Seconds between two syncs. Null if unknown.'),
    stale: z
      .object({ lastSync: z.iso.datetime().nullable().describe('Null if unknown.') })
      .optional()
      .describe('Its job is failing or disabled.'),
  })
  .meta({ id: 'Replica' });
export type Replica = z.infer<typeof replicaSchema>;

/** What a guest's configuration says of where it can run, and nothing else of it. */
export const hardwareSchema = z
  .object({
    readOn: proxmoxNodeNameSchema.describe(
      'Where it was when it was read, and so where its host devices are.',
    ),
    volumesOn: proxmoxNodeNameSchema.describe('Where its volumes on storage that is not shared are.'),
    volumes: z.array(volumeSchema),
    replicas: z.array(replicaSchema),
    mappings: z.array(z.object({ key: keySchema, kind: mappingKindSchema, id: nameSchema })),
    hostDevices: z.array(hostDeviceSchema),
    bridges: z.array(nameSchema).describe('Bridges and VNets.'),
    vcpus: z.int().min(1).optional().describe("A VM's sockets times its cores."),
    cpuLimit: cpusSchema
      .optional()
      .describe("A container's `cpulimit`, which is its size for the scheduler."),
    cpuType: nameSchema.optional(),
    hugePages: z.literal(true).optional(),
    hasSnapshots: z.literal(true).optional(),
  })
  .meta({ id: 'Hardware' });
export type Hardware = z.infer<typeof hardwareSchema>;

export const runsOnSchema = z
  .union([z.literal('anywhere'), nodeNamesSchema.min(1)])
  .describe('Where the administrator says that it can run. It never outweighs its known hardware.');
export type RunsOn = z.infer<typeof runsOnSchema>;
