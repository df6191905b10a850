import {
  guestIdSchema,
  guestSchema,
  infrastructureSchema,
  PROXMOX_OPTION_DEFAULTS,
  proxmoxNodeNameSchema,
  proxmoxNodeSchema,
  proxmoxOptionsSchema,
  type Guest,
  type ProxmoxCluster,
} from '@berth/model';
import { pickBy } from 'es-toolkit';
import { z } from 'zod';
import type { Files } from '../../files';

// Berth keeps too little of a guest's configuration to write it back, so an export has a file of its own for that.

const MARK = 'berth-hardware';

const optionsSchema = proxmoxOptionsSchema
  .pick({
    release: true,
    'guests-run-anywhere': true,
    'quorum-device-connected': true,
    'settings-assumed': true,
  })
  .partial();
const nodeFactsSchema = proxmoxNodeSchema.pick({
  cpuModel: true,
  bridges: true,
  localManagerStopped: true,
  lastMode: true,
  shuttingDown: true,
});
const guestFactsSchema = guestSchema.pick({ hardware: true, runsOn: true });

export const exportedFactsSchema = z.object({
  [MARK]: z.literal(1),
  options: optionsSchema,
  infrastructure: infrastructureSchema.optional(),
  nodes: z.record(proxmoxNodeNameSchema, nodeFactsSchema),
  guests: z.record(guestIdSchema, guestFactsSchema),
});
export type ExportedFacts = z.infer<typeof exportedFactsSchema>;

export const isExportedFacts = (json: object): boolean => MARK in json;

const hasKeys = (fields: object): boolean => Object.keys(fields).length > 0;

/** The fields of each item that a schema names, for the items that have any. */
function fieldsBy<Item extends object>(items: Item[], key: keyof Item, { shape }: z.ZodObject): object {
  const entries = items.map(
    (item) => [String(item[key]), pickBy(item, (_, field) => field in shape)] as const,
  );
  return Object.fromEntries(entries.filter(([, fields]) => hasKeys(fields)));
}

/** No file if the cluster has none of this. */
export function hardwareFile({ options, infrastructure, nodes, resources, guests }: ProxmoxCluster): Files {
  const facts = {
    options: pickBy(
      options,
      (value, key) => key in optionsSchema.shape && value !== PROXMOX_OPTION_DEFAULTS[key],
    ),
    nodes: fieldsBy(nodes, 'name', nodeFactsSchema),
    guests: fieldsBy<Guest>([...resources, ...guests], 'id', guestFactsSchema),
  };
  if (!infrastructure && !Object.values(facts).some(hasKeys)) return {};
  return { 'hardware.json': `${JSON.stringify({ [MARK]: 1, infrastructure, ...facts })}\n` };
}

export function withExportedFacts(cluster: ProxmoxCluster, facts: ExportedFacts): ProxmoxCluster {
  const equip = <Item extends Guest>(guest: Item): Item => Object.assign({}, guest, facts.guests[guest.id]);
  return {
    ...cluster,
    options: { ...cluster.options, ...facts.options },
    nodes: cluster.nodes.map((node) => Object.assign({}, node, facts.nodes[node.name])),
    resources: cluster.resources.map(equip),
    guests: cluster.guests.map(equip),
    ...(facts.infrastructure && { infrastructure: facts.infrastructure }),
  };
}
