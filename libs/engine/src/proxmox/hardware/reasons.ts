import {
  countOf,
  listOf,
  type Hardware,
  type HostDevice,
  type Mapping,
  type Reason,
  type Storage,
} from '@berth/model';

export function storageMissing({ id, disabled }: Storage, node: string): Reason {
  return disabled
    ? { code: 'storage-missing', message: `Its storage ${id} is disabled.`, cure: `Enable ${id}.` }
    : { code: 'storage-missing', message: `${node} does not have its storage ${id}.`, node };
}

export function localDisk({ id, replicable }: Storage, { volumesOn: node, replicas }: Hardware): Reason {
  const cure = replicable
    ? `Add ${replicas.length > 0 ? 'a further' : 'a'} replication job, or move the disk to shared storage.`
    : 'Move the disk to shared storage.';
  return { code: 'local-disk', message: `Its disk is on ${id} of ${node}.`, node, cure };
}

export function localIso({ id }: Storage, key: string, { readOn: node }: Hardware): Reason {
  const message = `Its ISO is on ${id} of ${node}.`;
  return { code: 'local-iso', message, node, cure: `Eject the ISO from ${key}.` };
}

export function localSnapshot({ id }: Storage): Reason {
  const message = `Its disk on ${id} has a snapshot, which cannot move live.`;
  return { code: 'local-snapshot', message, cure: 'Delete its snapshots.' };
}

const MAPPING_KINDS: Record<Mapping['kind'], string> = { pci: 'PCI', usb: 'USB', directory: 'directory' };

const nameOf = ({ kind, id }: Mapping): string => `${MAPPING_KINDS[kind]} mapping ${id}`;

export function mappingMissing(mapping: Mapping, node: string): Reason {
  return { code: 'mapping-missing', message: `Its ${nameOf(mapping)} has no entry for ${node}.`, node };
}

export function mappingInUse(mapping: Mapping, node: string, users: string[]): Reason {
  const taken = users.length > 0 ? `, with ${listOf(users)} running there` : '';
  const message = `Its ${nameOf(mapping)} has too few devices on ${node}${taken}.`;
  return { code: 'mapping-in-use', message, node, ...(users[0] && { partner: users[0] }) };
}

export function mappingNotLive(mapping: Mapping): Reason {
  return { code: 'no-live-migration', message: `Its ${nameOf(mapping)} cannot move live.` };
}

export function bridgeMissing(bridge: string, node: string): Reason {
  const message = `${node} does not have its network ${bridge}.`;
  return { code: 'bridge-missing', message, node, cure: `Add ${bridge} to ${node}.` };
}

export function tooFewCpus(vcpus: number, node: string, threads: number): Reason {
  const message = `It has ${vcpus} vCPUs, but ${node} has only ${countOf(threads, 'thread')}.`;
  return { code: 'too-few-cpus', message, node };
}

const HOST_DEVICES: Record<HostDevice['kind'], { name: string; cure?: string }> = {
  pci: { name: 'a PCI device', cure: 'Pass the device through a resource mapping.' },
  usb: { name: 'a USB device', cure: 'Pass the device through a resource mapping.' },
  serial: { name: 'a serial port' },
  device: { name: 'a device' },
  drive: { name: 'a drive' },
  'bind-mount': { name: 'a folder', cure: 'If every node has that folder, set shared=1 on the mount point.' },
};

export function hostDevice({ key, kind }: HostDevice, { readOn: node }: Hardware): Reason {
  const { name, cure } = HOST_DEVICES[kind];
  return { code: 'host-device', message: `Its ${key} is ${name} of ${node}.`, node, ...(cure && { cure }) };
}

export function notStated(nodes: string[]): Reason {
  return { code: 'runs-on', message: `It is set to run only on ${listOf(nodes)}.` };
}
