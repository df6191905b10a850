import type { Explanation, ProxmoxCluster, ScorePart } from '@berth/model';
import type { Host } from '../host';
import type { Behaviours } from '../release';
import type { Service } from '../service';

/** What a scheduler reads of the board. */
export interface SchedulerView {
  readonly cluster: ProxmoxCluster;
  readonly release: Behaviours;
  readonly hosts: readonly Host[];
  readonly usableHosts: readonly Host[];
  readonly services: readonly Service[];
  host(name: string): Host;
}

/** Keeps each host's load, and scores the hosts by it. */
export interface Scheduler {
  readonly better: Explanation['better'];
  recount(): void;
  /** Starts from the totals of the same kind of scheduler on an earlier board. */
  takeOver(earlier: this): void;
  startRound(): void;
  /** Called before and after each change of a service's phase. */
  release(service: Service): void;
  charge(service: Service): void;
  /** By host index, meaningful for usable hosts, and good until the next call. */
  scores(service: Service): ArrayLike<number>;
  /** What each usable host's score is made of, by host index. */
  parts(service: Service): ScorePart[][];
}
