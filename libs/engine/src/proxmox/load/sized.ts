import type { ScorePart } from '@berth/model';
import { cpusOn, type Footprint } from '../footprint';
import type { Host } from '../host';
import type { Service } from '../service';
import { Gauge, Spread } from './gauge';
import type { SchedulerView, Scheduler } from './scheduler';
import { COSTS, topsis } from './topsis';

export interface Size {
  cpus: number;
  memory: number;
}

/** Ranks hosts by how even the cluster's CPU and memory would be with the service added to each. */
export abstract class SizedScheduler implements Scheduler {
  readonly better = 'higher';
  readonly cpu: Gauge;
  readonly memory: Gauge;
  /** A failure takes hundreds of choices, so they share these. */
  private readonly matrix: Float64Array;
  private readonly byHost: Float64Array;

  constructor(protected readonly view: SchedulerView) {
    this.cpu = new Gauge(view.hosts, 'cpus');
    this.memory = new Gauge(view.hosts, 'memory');
    this.matrix = new Float64Array(view.hosts.length * COSTS.length);
    this.byHost = new Float64Array(view.hosts.length);
  }

  abstract recount(): void;
  abstract takeOver(earlier: this): void;
  abstract startRound(): void;
  abstract release(service: Service): void;
  abstract charge(service: Service): void;
  /** What a running guest weighs on a host, and so what moving it would shift. */
  abstract weigh(guest: Footprint, host: Host): Size;

  scores(service: Service): Float64Array {
    const { usableHosts } = this.view;
    const ranks = topsis(this.costs(service));
    for (let row = 0; row < ranks.length; row++) this.byHost[usableHosts[row]!.index] = ranks[row]!;
    return this.byHost;
  }

  parts(service: Service): ScorePart[][] {
    const matrix = this.costs(service);
    let cell = 0;
    return this.view.hosts.map((host) =>
      host.usable
        ? COSTS.map(({ name }) => ({ code: 'load', message: name, value: matrix[cell++]! - 1 }))
        : [],
    );
  }

  protected addConfigured(guest: Footprint, host: Host | null | undefined, sign: number): void {
    if (!host) return;
    this.cpu.add(host, sign * cpusOn(guest, host));
    this.memory.add(host, sign * (guest.memory ?? 0));
  }

  private costs({ footprint }: Service): Float64Array {
    const { usableHosts } = this.view;
    const cpu = new Spread(this.cpu, usableHosts);
    const memory = new Spread(this.memory, usableHosts);
    let cell = 0;
    for (const host of usableHosts) {
      cpu.writeCosts(this.matrix, cell, host, footprint.cpus ?? 0);
      memory.writeCosts(this.matrix, cell + 2, host, footprint.memory ?? 0);
      cell += COSTS.length;
    }
    return this.matrix.subarray(0, cell);
  }
}
