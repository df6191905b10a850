import type { Board } from './board';
import type { Host } from './host';
import type { Service } from './service';

/** Nearly every step is at rest before this round, and so never pays for a snapshot. */
const FIRST_SNAPSHOT = 8;
/** Independent loops repeat as a whole only after the product of their periods, so stop waiting somewhere. */
const MOST_RESTLESS_ROUNDS = 1000;

/** How a run of rounds ends. A cluster in which only failed moves repeat counts as settled. */
export interface Ending {
  settles: boolean;
  retrying: Service[];
}

export interface Round {
  phaseChanges: number;
  /** The services for which their nodes have a result. */
  reporting: Service[];
}

/** Finds a repeated state by comparing with a snapshot that is retaken at ever longer intervals. */
export class LoopDetector {
  private rounds = 0;
  private restlessRounds = 0;
  private nextSnapshot = FIRST_SNAPSHOT;
  private snapshot: Service[] | undefined;
  /** Since the snapshot: whose moves have failed, and whether any move has not. */
  private readonly failing = new Set<Service>();
  private hasMoved = false;
  private lastFailures = new Map<Service, Host | null>();

  constructor(private readonly board: Board) {}

  rested(): void {
    this.restlessRounds = 0;
  }

  /** Called at the end of each round that leaves work outstanding. Undefined while the rounds may yet end. */
  endingAfter(round: Round): Ending | undefined {
    if (this.onlyRetries(round)) return { settles: true, retrying: round.reporting };
    for (const service of round.reporting) {
      if (service.hasFailedMove) this.failing.add(service);
      else if (service.target) this.hasMoved = true;
    }
    if (!this.isLooping()) return undefined;
    return { settles: this.failing.size > 0 && !this.hasMoved, retrying: [...this.failing] };
  }

  /** The usual loop needs no snapshot: each move failed, came back to its source, and failed the same way again. */
  private onlyRetries({ phaseChanges, reporting }: Round): boolean {
    const earlier = this.lastFailures;
    const failures = reporting.filter((service) => service.hasFailedMove);
    this.lastFailures = new Map(failures.map((service) => [service, service.target]));
    return (
      failures.length > 0 &&
      failures.length === reporting.length &&
      phaseChanges === 2 * failures.length &&
      failures.every((service) => earlier.get(service) === service.target)
    );
  }

  private isLooping(): boolean {
    const { services, hosts } = this.board;
    if (this.snapshot?.every((earlier, index) => earlier.isInStateOf(services[index]!))) return true;
    if (++this.rounds === this.nextSnapshot) {
      this.snapshot = services.map((service) => service.copy(service.ties, hosts));
      this.nextSnapshot *= 2;
      this.failing.clear();
      this.hasMoved = false;
    }
    return ++this.restlessRounds > MOST_RESTLESS_ROUNDS;
  }
}
