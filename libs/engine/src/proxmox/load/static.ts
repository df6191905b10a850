import type { Guest } from '@berth/model';
import type { Host } from '../host';
import type { Service } from '../service';
import { cpusOn, SizedScheduler, type Size } from './sized';

/** Loads a host with the configured size of whatever occupies it. */
export class StaticScheduler extends SizedScheduler {
  recount(): void {
    const { scene } = this;
    this.cpu.clear();
    this.memory.clear();
    for (const guest of scene.cluster.guests)
      if (guest.running) this.addConfigured(guest, scene.host(guest.node), 1);
    for (const service of scene.services) {
      if (service.phase === 'ignored') this.addConfigured(service.resource, service.upOn, 1);
      else this.charge(service);
    }
  }

  startRound(): void {}

  release(service: Service): void {
    this.addOccupied(service, -1);
  }

  charge(service: Service): void {
    this.addOccupied(service, 1);
  }

  weigh(guest: Guest, host: Host): Size {
    return { cpus: cpusOn(guest, host), memory: guest.memory ?? 0 };
  }

  private addOccupied({ resource, occupiedHost, occupiedTarget }: Service, sign: number): void {
    this.addConfigured(resource, occupiedHost, sign);
    this.addConfigured(resource, occupiedTarget, sign);
  }
}
