import { unknown, type Guest, type Mapping, type ProxmoxNode, type Reason, type Volume } from '@berth/model';
import { uniqBy } from 'es-toolkit';
import type { Arrival, GuestChecks } from '../../simulation';
import type { Board } from '../board';
import type { Host } from '../host';
import { findByKey } from '../../item-list';
import { localManagerStopped } from '../reasons';
import type { Service } from '../service';
import { devicesTaken, Inventory } from './inventory';
import { Obstacles } from './obstacles';
import { warningsOf } from './warnings';

/** Where the guests of a board can run, with the devices that are in use at this moment. */
export class BoardChecks implements GuestChecks {
  readonly inventory: Inventory;
  readonly hardware: Obstacles;
  private readonly portableKinds = new Map<string, boolean>();
  private mapped: { indexes: number[]; guests: Guest[] } | undefined;

  constructor(private readonly board: Board) {
    this.inventory = Inventory.of(board.cluster.infrastructure);
    this.hardware = new Obstacles(this.inventory, (mapping, node) => this.usersOf(mapping, node));
  }

  /** Whether every check passes for it between any two nodes, as it does for most guests, so that a step can skip them. */
  isPortable(guest: Guest): boolean {
    const { hardware, runsOn } = guest;
    if (Array.isArray(runsOn)) return false;
    if (!hardware) return true;
    const { volumes, mappings, hostDevices, bridges, vcpus, cpuType, hugePages } = hardware;
    const isLocal = (volume: Volume): boolean =>
      volume.kind !== 'cloud-init' && this.inventory.storageOf(volume)?.shared === false;
    if (mappings.length + hostDevices.length > 0 || volumes.some(isLocal)) return false;
    // What is left does not depend on where the guest is, so guests of one kind share the answer.
    const kind = JSON.stringify([
      guest.kind,
      volumes.map(({ storage }) => storage),
      bridges,
      vcpus,
      cpuType,
      hugePages,
    ]);
    if (!this.portableKinds.has(kind)) this.portableKinds.set(kind, this.suitsEveryNode(guest));
    return this.portableKinds.get(kind)!;
  }

  startNodes(id: string): string[] | undefined {
    const { hosts } = this.board;
    const { guest, service } = this.find(id);
    if (service?.isPortable ?? this.isPortable(guest)) return undefined;
    const able = hosts.filter(({ node }) => this.hardware.toStart(guest, node).length === 0);
    return able.length === hosts.length ? undefined : able.map(({ name }) => name);
  }

  obstacles(id: string, node: string, arrival: Arrival): Reason[] {
    const { guest, host, service } = this.find(id);
    const target = this.board.host(node);
    if (service) return this.obstaclesFor(service, target, arrival);
    return this.hardware.toArrive(guest, host.name, target.node, arrival);
  }

  warnings(id: string, node: string, arrival: Arrival): Reason[] {
    const { guest, host } = this.find(id);
    return warningsOf(this.inventory, guest, host.node, this.board.host(node).node, arrival);
  }

  /** Unlike other guests, a resource is started by the target's local manager. */
  obstaclesFor({ resource, host, isPortable }: Service, target: Host, arrival: Arrival): Reason[] {
    const found = isPortable ? [] : this.hardware.toArrive(resource, host.name, target.node, arrival);
    const arrivesUp = arrival === 'migrate' && resource.kind === 'vm';
    return target.node.localManagerStopped && !arrivesUp ? [...found, localManagerStopped(target)] : found;
  }

  warningsFor({ resource, host, isPortable }: Service, target: Host, arrival: Arrival): Reason[] {
    return isPortable ? [] : warningsOf(this.inventory, resource, host.node, target.node, arrival);
  }

  private suitsEveryNode(guest: Guest): boolean {
    const { nodes } = this.board.cluster;
    const sources = uniqBy(nodes, ({ cpuModel }) => cpuModel);
    const isCertain = (source: ProxmoxNode, node: ProxmoxNode): boolean =>
      warningsOf(this.inventory, guest, source, node, 'migrate').length === 0;
    return nodes.every(
      (node) =>
        this.hardware.toStart(guest, node).length === 0 && sources.every((source) => isCertain(source, node)),
    );
  }

  private find(id: string): { guest: Guest; host: Host; service?: Service } {
    const { board } = this;
    const guest = findByKey(board.cluster.guests, id);
    if (guest) return { guest, host: board.host(guest.node) };
    const [index] = board.roster.indexesOf([id]);
    if (index === undefined) throw unknown('guest', id);
    const service = board.services[index]!;
    return { guest: service.resource, host: service.host, service };
  }

  private usersOf(mapping: Mapping, node: string): string[] {
    const isMapped = ({ hardware }: Guest): boolean => hardware !== undefined && hardware.mappings.length > 0;
    const { services } = this.board;
    const { indexes, guests } = (this.mapped ??= {
      indexes: services.filter(({ resource }) => isMapped(resource)).map(({ index }) => index),
      guests: this.board.cluster.guests.filter(isMapped),
    });
    return devicesTaken(mapping, [
      ...indexes
        .map((index) => services[index]!)
        .filter(({ upOn }) => upOn?.name === node)
        .map(({ resource }) => resource),
      ...guests.filter((guest) => guest.running && guest.node === node),
    ]);
  }
}
