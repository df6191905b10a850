import { z } from 'zod';
import { nameSchema } from '../text';
import { mappingKindSchema, nodeNamesSchema } from './hardware';
import { proxmoxNodeNameSchema } from './names';

const onlyNodes = nodeNamesSchema.optional().describe('Absent: every node has it.');

const storageSchema = z
  .object({
    id: nameSchema,
    shared: z.boolean(),
    nodes: onlyNodes,
    disabled: z.literal(true).optional(),
    replicable: z.literal(true).optional().describe('Replication jobs can copy its volumes, as on ZFS.'),
    ceph: z
      .object({ pool: nameSchema.optional() })
      .optional()
      .describe("It is on the Ceph that the cluster's own nodes run."),
  })
  .meta({ id: 'Storage' });
export type Storage = z.infer<typeof storageSchema>;

const mappingSchema = z
  .object({
    kind: mappingKindSchema,
    id: nameSchema,
    entries: z.record(proxmoxNodeNameSchema, z.int().min(1)).describe('How many entries each node has.'),
    mediated: z.literal(true).optional(),
    liveMigration: z.literal(true).optional(),
  })
  .meta({ id: 'Mapping' });
export type Mapping = z.infer<typeof mappingSchema>;

const cephSchema = z
  .object({
    monitors: nodeNamesSchema.describe('The node of each monitor.'),
    osdHosts: nodeNamesSchema.optional().describe('Absent if unknown.'),
    pools: z.array(z.object({ name: nameSchema, size: z.int().min(1), minSize: z.int().min(1) })),
  })
  .meta({ id: 'Ceph' });
export type Ceph = z.infer<typeof cephSchema>;

/** What the cluster offers its guests. A storage or mapping that is not listed counts as not read. */
export const infrastructureSchema = z
  .object({
    storages: z.array(storageSchema),
    mappings: z.array(mappingSchema),
    vnets: z.array(z.object({ id: nameSchema, nodes: onlyNodes })),
    ceph: cephSchema.optional(),
  })
  .meta({ id: 'Infrastructure' });
export type Infrastructure = z.infer<typeof infrastructureSchema>;
