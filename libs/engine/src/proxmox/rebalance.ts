import { sumBy } from 'es-toolkit';
import type { Board } from './board';
import { exclusion } from './choice';
import type { Host } from './host';
import { Spread } from './load/gauge';
import { SizedScheduler, type Size } from './load/sized';
import { COSTS, roundForTies, square, topsis } from './load/topsis';
import type { Service } from './service';

export interface Rebalancing {
  services: Service[];
  target: Host;
  /** The imbalance, from 0 to 1. */
  before: number;
  after: number;
}

interface Option {
  services: Service[];
  target: Host;
  leaving: Size;
  arriving: Size;
}

/** The one move that automatic rebalancing makes next, if it is on and a move is worth making. */
export function findRebalancing(board: Board): Rebalancing | undefined {
  const { scheduler, usableHosts: usable } = board;
  const { options } = board.cluster;
  if (!options['auto-rebalance'] || !(scheduler instanceof SizedScheduler)) return undefined;

  const imbalance = new Imbalance(scheduler, usable);
  const before = imbalance.now();
  if (before * 100 <= options['auto-rebalance-threshold']) return undefined;

  const moves = movableBundles(board).flatMap((services) => optionsFor(services, board, scheduler));
  const merits =
    options['auto-rebalance-method'] === 'topsis'
      ? topsis(costsOf(moves, scheduler, usable))
      : moves.map((move) => -imbalance.after(move));
  const best = moves[merits.reduce((top, merit, i) => (merit > merits[top]! ? i : top), 0)];
  if (!best) return undefined;

  const after = imbalance.after(best);
  const worthwhile = after < before && (before - after) * 100 >= before * options['auto-rebalance-margin'];
  return worthwhile ? { services: best.services, target: best.target, before, after } : undefined;
}

/** What moves as one, in order of its first member. */
function movableBundles({ services }: Board): Service[][] {
  const isStarted = (service: Service): boolean => service.phase === 'started';
  return services
    .filter(({ index, ties: { bundle } }) => !bundle || bundle.members[0] === index)
    .map(({ index, ties: { bundle } }) =>
      (bundle?.members ?? [index]).map((member) => services[member]!).filter(isStarted),
    )
    .filter((members) => members[0]?.host.usable)
    .filter((members) =>
      members.every(({ host, resource }) => host === members[0]!.host && resource.autoRebalance),
    )
    .sort((a, b) => a[0]!.index - b[0]!.index);
}

function optionsFor(services: Service[], board: Board, scheduler: SizedScheduler): Option[] {
  const first = services[0]!;
  const weighOn = (host: Host): Size => {
    const sizes = services.map(({ footprint }) => scheduler.weigh(footprint, host));
    return { cpus: sumBy(sizes, ({ cpus }) => cpus), memory: sumBy(sizes, ({ memory }) => memory) };
  };
  const leaving = weighOn(first.host);
  return board.hosts
    .filter((host) => host !== first.host && !exclusion(board, first, host, 'best'))
    .map((target) => ({ services, target, leaving, arriving: weighOn(target) }));
}

function costsOf(moves: Option[], scheduler: SizedScheduler, usable: Host[]): Float64Array {
  const [cpu, memory] = [new Spread(scheduler.cpu, usable), new Spread(scheduler.memory, usable)];
  const matrix = new Float64Array(moves.length * COSTS.length);
  moves.forEach(({ services, target, leaving, arriving }, row) => {
    const cell = row * COSTS.length;
    cpu.writeCosts(matrix, cell, target, arriving.cpus, services[0]!.host, leaving.cpus);
    memory.writeCosts(matrix, cell + 2, target, arriving.memory, services[0]!.host, leaving.memory);
  });
  return matrix;
}

/** The variation of the hosts' loads, scaled so that 1 means everything on one host. */
class Imbalance {
  private readonly sum: number;
  private readonly squares: number;

  constructor(
    private readonly scheduler: SizedScheduler,
    private readonly hosts: Host[],
  ) {
    this.sum = sumBy(hosts, (host) => this.load(host));
    this.squares = sumBy(hosts, (host) => square(this.load(host)));
  }

  now(): number {
    return this.measure(this.sum, this.squares);
  }

  after({ services, target, leaving, arriving }: Option): number {
    const source = services[0]!.host;
    const [from, to] = [this.load(source), this.load(target)];
    const lowered = this.load(source, -leaving.cpus, -leaving.memory);
    const raised = this.load(target, arriving.cpus, arriving.memory);
    return this.measure(
      this.sum - from - to + lowered + raised,
      this.squares - square(from) - square(to) + square(lowered) + square(raised),
    );
  }

  private load(host: Host, cpus = 0, memory = 0): number {
    return (this.scheduler.cpu.fraction(host, cpus) + this.scheduler.memory.fraction(host, memory)) / 2;
  }

  private measure(sum: number, squares: number): number {
    const count = this.hosts.length;
    if (count < 2 || sum <= 0) return 0;
    const relativeVariance = (count * squares) / square(sum) - 1;
    // The subtraction leaves rounding error where the loads are equal, which the root would magnify.
    return relativeVariance < 1e-13 ? 0 : roundForTies(Math.sqrt(relativeVariance / (count - 1)));
  }
}
