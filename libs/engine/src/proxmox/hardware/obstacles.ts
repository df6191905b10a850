import type { Guest, Hardware, HostDevice, Mapping, ProxmoxNode, Reason } from '@berth/model';
import { uniqBy } from 'es-toolkit';
import type { Arrival } from '../../simulation';
import { holdsDisk, isReplicatedTo, isStorageOn, type Inventory } from './inventory';
import * as because from './reasons';

/** The running guests on a node that use a mapping, once for each device that they take. */
export type MappingUsers = (mapping: Mapping, node: string) => string[];

/** Whether these start elsewhere is uncertain, so they are warnings. */
export const UNCERTAIN_DEVICES: readonly HostDevice['kind'][] = ['usb', 'serial'];
/** Proxmox refuses to move a guest that has one of these, even a stopped one. */
const IMMOVABLE_DEVICES: readonly HostDevice['kind'][] = ['drive', 'bind-mount'];

/** What keeps guests from starting on a node, or from moving there. A fact that was not read is no obstacle. */
export class Obstacles {
  constructor(
    readonly inventory: Inventory,
    private readonly usersOf: MappingUsers,
  ) {}

  /** Everything between a running guest and its running on another node. */
  toArrive(guest: Guest, source: string, target: ProxmoxNode, arrival: Arrival): Reason[] {
    if (arrival === 'recover') return this.toStart(guest, target);
    const move = this.toMove(guest, source, target, arrival === 'migrate' && guest.kind === 'vm');
    return distinct([...move, ...this.toStart(this.inventory.afterMove(guest, target.name), target)]);
  }

  toStart(guest: Guest, node: ProxmoxNode): Reason[] {
    const found: Reason[] = [];
    if (guest.hardware) this.volumesOutOfReach(guest.hardware, node.name, found);
    this.nodeLacks(guest, node, found);
    return distinct(found);
  }

  toMove(guest: Guest, source: string, target: ProxmoxNode, isLive: boolean): Reason[] {
    const found: Reason[] = [];
    const { hardware } = guest;
    if (hardware) this.notMovable(hardware, source, target.name, found);
    if (hardware && isLive) this.notMovableLive(hardware, target.name, found);
    if (isLive) this.nodeLacks(guest, target, found);
    return distinct(found);
  }

  private volumesOutOfReach(hardware: Hardware, node: string, found: Reason[]): void {
    for (const volume of hardware.volumes) {
      const storage = this.inventory.storageOf(volume);
      if (!storage) continue;
      if (!isStorageOn(storage, node)) found.push(because.storageMissing(storage, node));
      else if (storage.shared) continue;
      else if (volume.kind === 'disk' && !holdsDisk(hardware, volume, node))
        found.push(because.localDisk(storage, hardware));
      else if (volume.kind === 'iso' && node !== hardware.readOn)
        found.push(because.localIso(storage, volume.key, hardware));
    }
  }

  /** What a start needs besides its volumes. */
  private nodeLacks({ id, hardware, runsOn }: Guest, node: ProxmoxNode, found: Reason[]): void {
    const { name, cpus } = node;
    if (Array.isArray(runsOn) && !runsOn.includes(name)) found.push(because.notStated(runsOn));
    if (!hardware) return;
    for (const use of hardware.mappings) {
      const mapping = this.inventory.mappingOf(use);
      const lack = mapping && this.mappingLack(id, hardware, mapping, name);
      if (lack) found.push(lack);
    }
    for (const bridge of hardware.bridges)
      if (this.hasNetwork(node, bridge) === false) found.push(because.bridgeMissing(bridge, name));
    if (hardware.vcpus && cpus && hardware.vcpus > cpus)
      found.push(because.tooFewCpus(hardware.vcpus, name, cpus));
    if (name === hardware.readOn) return;
    for (const device of hardware.hostDevices)
      if (!UNCERTAIN_DEVICES.includes(device.kind)) found.push(because.hostDevice(device, hardware));
  }

  private hasNetwork({ name, bridges }: ProxmoxNode, network: string): boolean | undefined {
    const vnet = this.inventory.vnets.get(network);
    return vnet ? (vnet.nodes?.includes(name) ?? true) : bridges?.includes(network);
  }

  private mappingLack(guest: string, hardware: Hardware, mapping: Mapping, node: string): Reason | undefined {
    if (!Object.hasOwn(mapping.entries, node)) return because.mappingMissing(mapping, node);
    if (mapping.mediated || mapping.kind === 'directory') return undefined;
    const needed = hardware.mappings.filter((use) => this.inventory.mappingOf(use) === mapping).length;
    const others = this.usersOf(mapping, node).filter((user) => user !== guest);
    const fits = needed + others.length <= mapping.entries[node]!;
    return fits ? undefined : because.mappingInUse(mapping, node, [...new Set(others)]);
  }

  private notMovable(hardware: Hardware, source: string, target: string, found: Reason[]): void {
    for (const volume of hardware.volumes) {
      const storage = this.inventory.storageOf(volume);
      if (!storage) continue;
      if (!isStorageOn(storage, source)) found.push(because.storageMissing(storage, source));
      else if (!isStorageOn(storage, target)) found.push(because.storageMissing(storage, target));
      else if (storage.shared) continue;
      else if (volume.kind === 'iso') found.push(because.localIso(storage, volume.key, hardware));
      else if (volume.kind === 'disk' && !holdsDisk(hardware, volume, source))
        found.push(because.localDisk(storage, hardware));
    }
    for (const use of hardware.mappings) {
      const mapping = this.inventory.mappingOf(use);
      if (mapping && !Object.hasOwn(mapping.entries, target))
        found.push(because.mappingMissing(mapping, target));
    }
    for (const device of hardware.hostDevices)
      if (IMMOVABLE_DEVICES.includes(device.kind)) found.push(because.hostDevice(device, hardware));
  }

  private notMovableLive(hardware: Hardware, target: string, found: Reason[]): void {
    for (const device of hardware.hostDevices)
      if (device.kind === 'pci') found.push(because.hostDevice(device, hardware));
    for (const use of hardware.mappings) {
      const mapping = this.inventory.mappingOf(use);
      if (mapping && !mapping.liveMigration) found.push(because.mappingNotLive(mapping));
    }
    if (!hardware.hasSnapshots) return;
    for (const volume of hardware.volumes) {
      if (this.inventory.isLocalDisk(volume) && !isReplicatedTo(hardware, volume, target))
        found.push(because.localSnapshot(this.inventory.storageOf(volume)!));
    }
  }
}

/** Two disks on one storage are one obstacle. */
function distinct(reasons: Reason[]): Reason[] {
  return reasons.length > 1 ? uniqBy(reasons, ({ message }) => message) : reasons;
}
