import {
  LIMITS,
  nameSchema,
  nodeNamesSchema,
  proxmoxNodeNameSchema,
  type Mapping,
  type Storage,
} from '@berth/model';
import { countBy, isPlainObject, sortBy } from 'es-toolkit';
import { z } from 'zod';
import { figure, parseOrReport, word } from '../status/fields';
import type { FactReader, Facts } from './facts';
import { isOn, parsePropertyString } from './records';

const SHARED_TYPES = new Set('cephfs cifs drbd glusterfs iscsi iscsidirect nfs pbs rbd zfs'.split(' '));
const LOCAL_TYPES = 'btrfs dir esxi lvm lvmthin zfspool'.split(' ');
export const STORAGE_TYPES = [...SHARED_TYPES, ...LOCAL_TYPES];

const MOST_ENTRIES = 10_000;

const name = word(nameSchema);
const flag = z.unknown().optional().transform(isOn);
const listOfEntries = <Entry>(entry: z.ZodType<Entry>): z.ZodType<Entry[]> =>
  z.array(z.unknown()).max(MOST_ENTRIES).pipe(z.array(entry));

const onlyNodes = word(z.string())
  .transform((text) => [...new Set(text.split(/[,;\s]+/).filter(Boolean))].sort())
  .pipe(nodeNamesSchema)
  .transform((nodes) => (nodes.length > 0 ? nodes : undefined))
  .optional();

const storageSchema = z.object({
  storage: name,
  type: z.string(),
  shared: flag,
  disable: flag,
  nodes: onlyNodes,
  monhost: z.unknown().optional(),
  pool: name.optional(),
  'data-pool': name.optional(),
  'fs-name': word(nameSchema.max(200)).optional(),
});

function storageOf(entry: z.infer<typeof storageSchema>): Storage {
  const { storage: id, type, shared, disable, nodes, monhost } = entry;
  const pool =
    type === 'rbd' ? (entry['data-pool'] ?? entry.pool ?? 'rbd') : `${entry['fs-name'] ?? 'cephfs'}_data`;
  return {
    id,
    shared: shared || SHARED_TYPES.has(type),
    ...(nodes && { nodes }),
    ...(disable && { disabled: true }),
    ...(type === 'zfspool' && { replicable: true }),
    ...(isCeph(type) && monhost === undefined && { ceph: { pool } }),
  };
}

const isCeph = (type: string): boolean => type === 'rbd' || type === 'cephfs';

export const readStorages: FactReader = (facts, data, { report, at }) => {
  const entries = parseOrReport(listOfEntries(storageSchema), data, 'The list of storages', report, at);
  if (entries) facts.storages = sortBy(entries.map(storageOf), ['id']);
};

const storageRowSchema = z.object({
  storage: name,
  node: word(proxmoxNodeNameSchema),
  plugintype: z.string(),
  shared: flag,
});

/** /cluster/resources has a row for each storage on each node that has it. */
export function readStorageRow({ listedStorages }: Facts, entry: unknown): void {
  const { storage: id, node, plugintype: type = '', shared } = storageRowSchema.safeParse(entry).data ?? {};
  if (id === undefined || node === undefined) return;
  const storage = listedStorages.get(id) ?? {
    id,
    shared: shared || SHARED_TYPES.has(type),
    nodes: [] as string[],
    ...(type === 'zfspool' && { replicable: true as const }),
    ...(isCeph(type) && { ceph: {} }),
  };
  if (storage.nodes.length < LIMITS.nodes && !storage.nodes.includes(node)) storage.nodes.push(node);
  listedStorages.set(id, storage);
}

const mappingSchema = z.object({
  id: name,
  mdev: flag,
  'live-migration-capable': flag,
  map: z
    .array(
      z
        .string()
        .transform((text) => parsePropertyString(text).get('node'))
        .pipe(proxmoxNodeNameSchema),
    )
    .default([]),
});

export const readMappings: FactReader = ({ mappings }, data, { report, at, kind: file }) => {
  const kind = file === 'pci' || file === 'usb' ? file : 'directory';
  const entries = parseOrReport(listOfEntries(mappingSchema), data, 'The list of mappings', report, at);
  if (!entries) return;
  const read = entries.map((entry): Mapping => ({
    kind,
    id: entry.id,
    entries: countBy(entry.map.sort(), (node) => node),
    ...(entry.mdev && { mediated: true }),
    ...(entry['live-migration-capable'] && { liveMigration: true }),
  }));
  mappings.set(kind, sortBy(read, ['id']));
};

const zonesSchema = listOfEntries(z.object({ zone: name, nodes: onlyNodes }));
const vnetsSchema = listOfEntries(z.object({ vnet: name, zone: name }));

export const readZones: FactReader = (facts, data, { report, at }) => {
  const zones = parseOrReport(zonesSchema, data, 'The list of zones', report, at);
  if (zones) facts.zones = new Map(zones.map(({ zone, nodes }) => [zone, nodes]));
};

export const readVnets: FactReader = (facts, data, { report, at }) => {
  const vnets = parseOrReport(vnetsSchema, data, 'The list of VNets', report, at);
  if (vnets) facts.vnets = sortBy(vnets, ['vnet']).map(({ vnet, zone }) => ({ id: vnet, zone }));
};

/** Ceph may know a node by its domain name. */
const cephHost = word(z.string())
  .transform((host) => host.split('.')[0])
  .pipe(proxmoxNodeNameSchema);

const monitorsSchema = z
  .array(
    z
      .object({ name: z.unknown(), host: z.unknown().optional() })
      .transform(({ name, host }) => host ?? name)
      .pipe(cephHost),
  )
  .max(LIMITS.nodes);

export const readMonitors: FactReader = ({ ceph }, data, { report, at }) => {
  const monitors = parseOrReport(monitorsSchema, data, 'The list of monitors', report, at);
  // The API's list outranks ceph.conf, which need not name every monitor.
  if (monitors && monitors.length > (ceph.monitors?.length ?? 0)) ceph.monitors = monitors.sort();
};

/** The hosts in the CRUSH tree that hold an OSD which is in. */
export const readOsdTree: FactReader = ({ ceph }, data, { report, at }) => {
  const buckets: unknown[] = [isPlainObject(data) ? data.root : undefined];
  if (!isPlainObject(buckets[0])) return report.error('invalid-entry', 'The tree of OSDs has no "root".', at);
  const hosts = new Set<unknown>();
  for (const bucket of buckets) {
    if (!isPlainObject(bucket) || !Array.isArray(bucket.children)) continue;
    for (const child of bucket.children as unknown[]) {
      if (!isPlainObject(child) || child.type !== 'osd') buckets.push(child);
      else if (bucket.type === 'host' && isOn(child.in ?? 1)) hosts.add(bucket.name);
    }
  }
  const names = parseOrReport(
    z.array(cephHost).max(LIMITS.nodes),
    [...hosts],
    'The tree of OSDs',
    report,
    at,
  );
  if (names) ceph.osdHosts = names.sort();
};

const copies = figure(z.int().min(1)).pipe(z.number());
const poolsSchema = listOfEntries(z.object({ pool_name: name, size: copies, min_size: copies }));

export const readPools: FactReader = ({ ceph }, data, { report, at }) => {
  const pools = parseOrReport(poolsSchema, data, 'The list of pools', report, at);
  if (!pools) return;
  ceph.pools = sortBy(pools, ['pool_name']).map(({ pool_name, size, min_size }) => ({
    name: pool_name,
    size,
    minSize: min_size,
  }));
};
