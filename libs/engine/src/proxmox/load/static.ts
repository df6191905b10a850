import { cpusOn, type Footprint } from '../footprint';
import type { Host } from '../host';
import type { Service } from '../service';
import { forEachOutsideHa } from './outside-ha';
import { SizedScheduler, type Size } from './sized';

/** Loads a host with the configured size of whatever occupies it. */
export class StaticScheduler extends SizedScheduler {
  recount(): void {
    const { view } = this;
    this.cpu.clear();
    this.memory.clear();
    forEachOutsideHa(view, (guest, host) => this.addConfigured(guest, host, 1));
    for (const service of view.services) this.charge(service);
  }

  takeOver({ cpu, memory }: this): void {
    this.cpu.takeOver(cpu);
    this.memory.takeOver(memory);
  }

  startRound(): void {}

  release(service: Service): void {
    this.addOccupied(service, -1);
  }

  charge(service: Service): void {
    this.addOccupied(service, 1);
  }

  weigh(guest: Footprint, host: Host): Size {
    return { cpus: cpusOn(guest, host), memory: guest.memory ?? 0 };
  }

  private addOccupied({ footprint, occupiedHost, occupiedTarget }: Service, sign: number): void {
    this.addConfigured(footprint, occupiedHost, sign);
    this.addConfigured(footprint, occupiedTarget, sign);
  }
}
