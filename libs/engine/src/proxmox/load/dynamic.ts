import type { Footprint } from '../footprint';
import type { Host } from '../host';
import type { Service } from '../service';
import { SizedScheduler, type Size } from './sized';

/** Loads a host with its reported use, plus the configured size of whatever is starting on it. */
export class DynamicScheduler extends SizedScheduler {
  /** Remembered, since a confirmation lowers the load only from the next round on. */
  private readonly reservations = new Map<number, { host: Host; footprint: Footprint }>();

  recount(): void {
    const { view } = this;
    this.cpu.clear();
    this.memory.clear();
    this.reservations.clear();
    for (const host of view.hosts) {
      this.cpu.add(host, host.node.overheadCpus);
      this.memory.add(host, host.node.overheadMemory);
    }
    for (const guest of view.cluster.guests) if (guest.running) this.addUsed(guest, view.host(guest.node));
    for (const service of view.services) {
      if (service.upOn) this.addUsed(service.footprint, service.upOn);
      this.charge(service);
    }
  }

  takeOver(): void {
    this.recount();
  }

  startRound(): void {
    this.recount();
  }

  release({ index }: Service): void {
    const reserved = this.reservations.get(index);
    if (reserved) this.addConfigured(reserved.footprint, reserved.host, -1);
    this.reservations.delete(index);
  }

  charge(service: Service): void {
    const host = startingOn(service);
    if (!host) return;
    this.reservations.set(service.index, { host, footprint: service.footprint });
    this.addConfigured(service.footprint, host, 1);
  }

  weigh({ usedCpus, usedMemory }: Footprint): Size {
    return { cpus: usedCpus, memory: usedMemory };
  }

  private addUsed(guest: Footprint, host: Host): void {
    this.cpu.add(host, guest.usedCpus);
    this.memory.add(host, guest.usedMemory);
  }
}

function startingOn(service: Service): Host | null {
  if (service.phase === 'started') return service.confirmed ? null : service.occupiedHost;
  return service.occupiedHost ? null : service.occupiedTarget;
}
