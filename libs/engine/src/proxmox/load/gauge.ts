import type { Host } from '../host';
import { square } from './topsis';

/** The use of CPU or of memory on every host. */
export class Gauge {
  private used: number[];
  private readonly capacities: number[];

  constructor(hosts: readonly Host[], kind: 'cpus' | 'memory') {
    this.used = hosts.map(() => 0);
    // A host of unknown size looks empty; the result then says that Berth cannot stand by it.
    this.capacities = hosts.map(({ node }) => node[kind] || Infinity);
  }

  clear(): void {
    this.used.fill(0);
  }

  takeOver({ used }: Gauge): void {
    this.used = used.slice();
  }

  add(host: Host, amount: number): void {
    this.used[host.index]! += amount;
  }

  /** The fraction of a host that is in use, or would be with `extra` more. */
  fraction(host: Host, extra = 0): number {
    return (this.used[host.index]! + extra) / this.capacities[host.index]!;
  }
}

/** A gauge's fractions over some hosts, from which the costs of one change follow in constant time. */
export class Spread {
  private squares = 0;
  private fullest: Host | null = null;
  private highest = 0;
  private secondHighest = 0;

  constructor(
    private readonly gauge: Gauge,
    private readonly hosts: readonly Host[],
  ) {
    for (const host of hosts) {
      const fraction = gauge.fraction(host);
      this.squares += square(fraction);
      this.secondHighest = Math.max(this.secondHighest, Math.min(this.highest, fraction));
      if (fraction <= this.highest) continue;
      this.fullest = host;
      this.highest = fraction;
    }
  }

  /** Writes the average and the highest cost from `cell` on, supposing `added` arrives on `to` and `removed` leaves `from`. */
  writeCosts(
    matrix: Float64Array,
    cell: number,
    to: Host,
    added: number,
    from: Host | null = null,
    removed = 0,
  ): void {
    const { gauge } = this;
    const raised = gauge.fraction(to, added);
    const lowered = from ? gauge.fraction(from, -removed) : 0;
    const before = square(gauge.fraction(to)) + (from ? square(gauge.fraction(from)) : 0);
    const squares = Math.max(0, this.squares - before + square(raised) + square(lowered));
    const elsewhere = from === this.fullest ? this.secondHighest : this.highest;
    matrix[cell] = 1 + Math.sqrt(squares / this.hosts.length);
    matrix[cell + 1] = 1 + Math.max(elsewhere, raised, lowered);
  }
}
