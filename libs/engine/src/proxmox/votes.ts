import type { Board } from './board';
import type { Host } from './host';
import type { Bundle } from './rules/constraints';
import type { Service } from './service';

/** Where the members of each together set draw one another. A set is counted when it is first asked about. */
export class Votes {
  private readonly byBundle = new Map<Bundle, Map<Host, number>>();

  constructor(private readonly board: Board) {}

  /** How many of a service's together partners draw it to a host. */
  count(service: Service, host: Host): number {
    const { bundle } = service.ties;
    const all = bundle ? (this.of(bundle).get(host) ?? 0) : 0;
    return all > 0 && this.drawsTo(service, host) ? all - 1 : all;
  }

  /** The hosts that a bundle votes for, or did. */
  hostsOf(bundle: Bundle): Iterable<Host> {
    return this.of(bundle).keys();
  }

  drawsTo(service: Service, host: Host): boolean {
    return this.board.release.votesForTargetOnly ? service.vote === host : service.occupies(host);
  }

  /** Called before and after each change of a service's phase. */
  cast(service: Service, sign: -1 | 1): void {
    const { bundle } = service.ties;
    const tally = bundle && this.byBundle.get(bundle);
    if (tally) this.add(tally, service, sign);
  }

  clear(): void {
    this.byBundle.clear();
  }

  private of(bundle: Bundle): Map<Host, number> {
    let tally = this.byBundle.get(bundle);
    if (tally) return tally;
    this.byBundle.set(bundle, (tally = new Map<Host, number>()));
    for (const member of bundle.members) this.add(tally, this.board.services[member]!, 1);
    return tally;
  }

  private add(tally: Map<Host, number>, service: Service, sign: number): void {
    const { occupiedHost: host, occupiedTarget: target } = service;
    if (host && this.drawsTo(service, host)) tally.set(host, (tally.get(host) ?? 0) + sign);
    if (target) tally.set(target, (tally.get(target) ?? 0) + sign);
  }
}
