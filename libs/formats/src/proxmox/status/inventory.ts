import {
  bytesSchema,
  cpusSchema,
  guestIdSchema,
  lineSchema,
  nodeFields,
  proxmoxNodeNameSchema,
  type Guest,
  type ProxmoxCluster,
} from '@berth/model';
import { z } from 'zod';
import type { Source } from '../../report';
import type { NodeReading, Readings } from '../readings';
import { figure, parseOrReport, truth, word } from './fields';

const rowFields = {
  node: word(proxmoxNodeNameSchema),
  status: z.string().nullish(),
  hastate: z.string().nullish(),
  maxcpu: figure(cpusSchema),
  maxmem: figure(bytesSchema),
  cpu: figure(z.number()),
  mem: figure(bytesSchema),
};

// Proxmox has no `attributes` or `assumed`: an export adds them, so that they survive the way back.
const nodeRowSchema = z.object({ ...rowFields, attributes: nodeFields.attributes.optional() });

const MOST_TAG_TEXT = 2 ** 16;

const guestRowSchema = z.object({
  ...rowFields,
  type: z.enum(['qemu', 'lxc']),
  vmid: word(z.string().refine((vmid) => guestIdSchema.safeParse(`vm:${vmid}`).success, 'use 2 to 9 digits')),
  template: truth,
  assumed: truth,
  name: word(lineSchema).nullish(),
  pool: word(lineSchema).nullish(),
  tags: word(z.string().max(MOST_TAG_TEXT))
    .transform((text) => text.split(';').filter(Boolean))
    .pipe(z.array(lineSchema))
    .nullish(),
});

/** Drops the noise of floating point, so that a fraction of a size reads back as the same number of CPUs. */
export function roundCpus(cpus: number): number {
  return Math.min(Math.max(Math.round(cpus * 1e9) / 1e9, 0), 1e6);
}

function sizesOf({
  maxcpu,
  maxmem,
  cpu,
  mem,
}: z.infer<typeof nodeRowSchema>): Pick<Guest, keyof Guest & keyof NodeReading> {
  return {
    cpus: maxcpu ?? null,
    memory: maxmem ?? null,
    usedCpus: roundCpus((cpu ?? 0) * (maxcpu ?? 0)),
    usedMemory: mem ?? 0,
  };
}

export function readNodeRow(readings: Readings, entry: unknown, what: string, at: Source): void {
  const row = parseOrReport(nodeRowSchema, entry, what, readings.report, at);
  if (!row) return;
  const online = row.status === 'online' || row.status === 'offline' ? row.status === 'online' : undefined;
  const maintenance = row.hastate === 'maintenance';
  readings.nodes.put(
    row.node,
    { online, maintenance, ...sizesOf(row), attributes: row.attributes ?? {} },
    at,
  );
}

export function readGuestRow(readings: Readings, entry: unknown, what: string, at: Source): void {
  const row = parseOrReport(guestRowSchema, entry, what, readings.report, at);
  if (!row || row.template) return;
  const kind = row.type === 'qemu' ? 'vm' : 'ct';
  const running = !['stopped', 'unknown'].includes(row.status ?? 'unknown');
  const guest: Guest = {
    id: `${kind}:${row.vmid}`,
    kind,
    ...(row.name && { name: row.name }),
    tags: row.tags ?? [],
    ...(row.pool && { pool: row.pool }),
    node: row.node,
    running,
    // In any other of QEMU's states it has its process and its memory, but the scheduler sees no load.
    ...(running && row.status !== 'running' && { paused: true }),
    ...sizesOf(row),
  };
  readings.guests.put(guest.id, guest, at);
  if (row.assumed) readings.assumedGuests.add(guest.id);
  if (row.hastate) readings.haStates.set(guest.id, row.hastate);
}

/** What the guests that run on each node use there, by node name. */
export function useByNode(guests: Guest[]): Map<string, Pick<Guest, 'usedCpus' | 'usedMemory'>> {
  const use = new Map<string, Pick<Guest, 'usedCpus' | 'usedMemory'>>();
  for (const { node, usedCpus, usedMemory } of guests.filter(({ running }) => running)) {
    const sum = use.get(node) ?? { usedCpus: 0, usedMemory: 0 };
    use.set(node, { usedCpus: sum.usedCpus + usedCpus, usedMemory: sum.usedMemory + usedMemory });
  }
  return use;
}

type Row = Record<string, unknown>;

/** The cluster as /cluster/resources lists it: guests, then nodes. */
export function inventoryRows({ nodes, resources, guests }: ProxmoxCluster): Row[] {
  const all = [...resources, ...guests];
  const use = useByNode(all);
  const nodeRows = nodes.map(({ name, state, cpus, memory, overheadCpus, overheadMemory, attributes }) => {
    const { usedCpus = 0, usedMemory = 0 } = use.get(name) ?? {};
    return {
      id: `node/${name}`,
      type: 'node',
      node: name,
      status: state === 'offline' ? 'offline' : 'online',
      ...sizeFields({
        cpus,
        memory,
        usedCpus: usedCpus + overheadCpus,
        usedMemory: usedMemory + overheadMemory,
      }),
      ...(Object.keys(attributes).length > 0 && { attributes }),
    };
  });
  return [...all.map(guestRow), ...nodeRows];
}

function guestRow(guest: Guest & { assumed?: true }): Row {
  const { id, kind, name, node, running, pool, tags } = guest;
  const [type, vmid] = [kind === 'vm' ? 'qemu' : 'lxc', Number(id.slice(3))];
  return {
    id: `${type}/${vmid}`,
    type,
    vmid,
    ...(name && { name }),
    node,
    status: running ? (guest.paused ? 'paused' : 'running') : 'stopped',
    template: 0,
    ...sizeFields(guest),
    ...(guest.assumed && { assumed: 1 }),
    ...(pool && { pool }),
    ...(tags.length > 0 && { tags: tags.join(';') }),
  };
}

function sizeFields({ cpus, memory, usedCpus, usedMemory }: ReturnType<typeof sizesOf>): Row {
  return {
    cpu: cpus ? usedCpus / cpus : 0,
    mem: usedMemory,
    ...(cpus !== null && { maxcpu: cpus }),
    ...(memory !== null && { maxmem: memory }),
  };
}
