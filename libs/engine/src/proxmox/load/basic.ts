import type { ScorePart } from '@berth/model';
import type { Service } from '../service';
import { forEachOutsideHa } from './outside-ha';
import type { SchedulerView, Scheduler } from './scheduler';

/** Counts what occupies each host. */
export class BasicScheduler implements Scheduler {
  readonly better = 'lower';
  private counts: number[];
  private outsideHa: number[];

  constructor(private readonly view: SchedulerView) {
    this.counts = view.hosts.map(() => 0);
    this.outsideHa = view.hosts.map(() => 0);
  }

  recount(): void {
    const { view, counts, outsideHa } = this;
    outsideHa.fill(0);
    counts.fill(0);
    forEachOutsideHa(view, (_guest, host) => outsideHa[host.index]!++);
    for (const service of view.services) this.charge(service);
    outsideHa.forEach((count, index) => (counts[index]! += count));
  }

  takeOver({ counts, outsideHa }: this): void {
    this.counts = counts.slice();
    this.outsideHa = outsideHa.slice();
  }

  startRound(): void {}

  release(service: Service): void {
    this.count(service, -1);
  }

  charge(service: Service): void {
    this.count(service, 1);
  }

  scores(): readonly number[] {
    return this.counts;
  }

  parts(): ScorePart[][] {
    return this.outsideHa.map((others, index) => [
      { code: 'load', message: 'HA resources', value: this.counts[index]! - others },
      { code: 'load', message: 'Guests outside HA', value: others },
    ]);
  }

  private count({ occupiedHost, occupiedTarget }: Service, count: number): void {
    if (occupiedHost) this.counts[occupiedHost.index]! += count;
    if (occupiedTarget) this.counts[occupiedTarget.index]! += count;
  }
}
