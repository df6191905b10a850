import { lineSchema, type HostDevice, type Mapping, type Volume } from '@berth/model';
import { isEqual, isPlainObject } from 'es-toolkit';
import type { FactReader, GuestConfig } from './facts';
import { isOn, parsePropertyString } from './records';

type Config = Record<string, unknown>;
type Hardware = NonNullable<GuestConfig['hardware']>;

/** What one line of a configuration asks of a node. */
type Need =
  | { volume: Omit<Volume, 'key'> }
  | { mapping: Mapping['kind']; id: string }
  | { hostDevice: HostDevice['kind'] }
  | { bridge: string }
  | 'nothing'
  | 'unreadable';

const NAME = /^[\w.+-]{1,128}$/;
const VOLUME = /^([a-z][\w.-]{0,127}):./i;
const CLOUD_INIT = /[:/](vm-\d+-)?cloudinit(\.\w+)?$/;
const MIB = 2 ** 20;

function volume(id: string, kind: Volume['kind'], properties: Map<string, string>): Need {
  const [, storage] = VOLUME.exec(id) ?? [];
  if (storage === undefined) return 'unreadable';
  const skipped = properties.has('replicate') && !isOn(properties.get('replicate'));
  return { volume: { storage, kind, ...(skipped && { replicate: false as const }) } };
}

function drive(text: string): Need {
  const properties = parsePropertyString(text, 'file');
  const file = properties.get('file') ?? properties.get('volume') ?? '';
  if (file === 'none') return 'nothing';
  if (file === 'cdrom' || file.startsWith('/'))
    return isOn(properties.get('shared')) ? 'nothing' : { hostDevice: 'drive' };
  const kind = CLOUD_INIT.test(file) ? 'cloud-init' : properties.get('media') === 'cdrom' ? 'iso' : 'disk';
  return volume(file, kind, properties);
}

function mountPoint(text: string): Need {
  const properties = parsePropertyString(text, 'volume');
  const source = properties.get('volume') ?? '';
  if (!source.startsWith('/')) return volume(source, 'disk', properties);
  if (isOn(properties.get('shared'))) return 'nothing';
  return { hostDevice: source.startsWith('/dev/') ? 'drive' : 'bind-mount' };
}

const mapped = (mapping: Mapping['kind'], id = ''): Need => (NAME.test(id) ? { mapping, id } : 'unreadable');

function passedThrough(kind: 'pci' | 'usb', text: string): Need {
  const properties = parsePropertyString(text, 'host');
  if (properties.has('mapping')) return mapped(kind, properties.get('mapping'));
  return properties.get('host')?.toLowerCase() === 'spice' ? 'nothing' : { hostDevice: kind };
}

function network(text: string): Need {
  const bridge = parsePropertyString(text).get('bridge');
  if (bridge === undefined) return 'nothing';
  return NAME.test(bridge) ? { bridge } : 'unreadable';
}

/** By a key without its number. */
const NEEDS = new Map<string, (text: string) => Need>([
  ...['ide', 'sata', 'scsi', 'virtio', 'efidisk', 'tpmstate'].map((key) => [key, drive] as const),
  ['cdrom', (text) => drive(`${text},media=cdrom`)],
  ['rootfs', mountPoint],
  ['mp', mountPoint],
  ['net', network],
  ['hostpci', (text) => passedThrough('pci', text)],
  ['usb', (text) => passedThrough('usb', text)],
  ['virtiofs', (text) => mapped('directory', parsePropertyString(text, 'dirid').get('dirid'))],
  ['dev', () => ({ hostDevice: 'device' })],
  ['serial', (text) => (text === 'socket' ? 'nothing' : { hostDevice: 'serial' })],
  ['parallel', () => ({ hostDevice: 'serial' })],
]);

const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : '';

function amount(value: unknown, most: number): number | undefined {
  const number = Number(value);
  return number > 0 && number <= most ? number : undefined;
}

const count = (value: unknown): number | undefined => amount(Math.floor(Number(value)), 1000);

/** The hardware, or the key that cannot be read. */
function hardwareOf(config: Config, isContainer: boolean): Hardware | string {
  const hardware: Hardware = { volumes: [], mappings: [], hostDevices: [], bridges: [] };
  // The API gives the keys in any order.
  for (const key of Object.keys(config).sort()) {
    const need = NEEDS.get(key.replace(/\d{1,3}$/, ''))?.(textOf(config[key])) ?? 'nothing';
    if (need === 'nothing') continue;
    if (need === 'unreadable') return key;
    if ('volume' in need) hardware.volumes.push({ key, ...need.volume });
    else if ('mapping' in need) hardware.mappings.push({ key, kind: need.mapping, id: need.id });
    else if ('hostDevice' in need) hardware.hostDevices.push({ key, kind: need.hostDevice });
    else if (!hardware.bridges.includes(need.bridge)) hardware.bridges.push(need.bridge);
  }
  if (isContainer) {
    if (!('rootfs' in config)) return 'rootfs';
    const cpuLimit = amount(config.cpulimit, 1e6);
    if (cpuLimit) hardware.cpuLimit = cpuLimit;
  } else {
    hardware.vcpus = (count(config.sockets) ?? 1) * (count(config.cores) ?? 1);
    const cpuType = parsePropertyString(textOf(config.cpu), 'cputype').get('cputype') ?? '';
    if (NAME.test(cpuType)) hardware.cpuType = cpuType;
    if ('hugepages' in config) hardware.hugePages = true;
  }
  if ('parent' in config) hardware.hasSnapshots = true;
  return hardware;
}

export const readGuestConfig: FactReader = ({ guests }, config, { report, at, node, vmid = '', kind }) => {
  if (!isPlainObject(config) || Object.keys(config).length === 0)
    return report.warn('unreadable-guest', "This guest's configuration is empty, so it is not checked.", at);
  const isContainer = kind === undefined ? 'rootfs' in config : kind === 'lxc';
  const hardware = hardwareOf(config, isContainer);
  if (typeof hardware === 'string')
    report.warn('unreadable-guest', `"${hardware}" cannot be read, so this guest is not checked.`, at);

  const name = lineSchema.safeParse(textOf(isContainer ? config.hostname : config.name)).data;
  const megabytes = parsePropertyString(textOf(config.memory), 'current').get('current');
  const guest: GuestConfig = {
    id: `${isContainer ? 'ct' : 'vm'}:${vmid}`,
    ...(name && { name }),
    node,
    isTemplate: isOn(config.template),
    cpus: isContainer
      ? (count(config.cores) ?? 0)
      : (count(config.vcpus) ?? (count(config.sockets) ?? 1) * (count(config.cores) ?? 1)),
    memory: (amount(megabytes, 2 ** 30) ?? 512) * MIB,
    hardware: typeof hardware === 'string' ? undefined : hardware,
    at,
  };

  // A copy of /etc/pve holds the local node's guests once more, under a path without the node.
  const earlier = guests.get(vmid);
  const isElsewhere = earlier?.node !== undefined && node !== undefined && earlier.node !== node;
  if (earlier && (isElsewhere || !isEqual(earlier.hardware, guest.hardware)))
    report.error('contradiction', `${guest.id} differs from ${earlier.at.file}. Leave one file out.`, at);
  if (earlier?.node === undefined) guests.set(vmid, guest);
};
