import { unknown, type Guest, type Mapping, type Reason } from '@berth/model';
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
  private mapped: { indexes: number[]; guests: Guest[] } | undefined;

  constructor(private readonly board: Board) {
    this.inventory = Inventory.of(board.cluster.infrastructure);
    this.hardware = new Obstacles(this.inventory, (mapping, node) => this.usersOf(mapping, node));
  }

  startNodes(id: string): string[] | undefined {
    const { hosts } = this.board;
    const { guest } = this.find(id);
    if (!guest.hardware && !guest.runsOn) return undefined;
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
  obstaclesFor({ resource, host }: Service, target: Host, arrival: Arrival): Reason[] {
    const found = this.hardware.toArrive(resource, host.name, target.node, arrival);
    const arrivesUp = arrival === 'migrate' && resource.kind === 'vm';
    return target.node.localManagerStopped && !arrivesUp ? [...found, localManagerStopped(target)] : found;
  }

  warningsFor({ resource, host }: Service, target: Host, arrival: Arrival): Reason[] {
    return warningsOf(this.inventory, resource, host.node, target.node, arrival);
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
