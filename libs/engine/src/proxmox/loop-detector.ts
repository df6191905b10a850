import type { Board } from './board';
import type { Service } from './service';

/** Nearly every step is at rest before this round, and so never pays for a snapshot. */
const FIRST_SNAPSHOT = 8;
/** Independent loops repeat as a whole only after the product of their periods, so stop waiting somewhere. */
const MOST_RESTLESS_ROUNDS = 1000;

/** Finds a repeated state by comparing with a snapshot that is retaken at ever longer intervals. */
export class LoopDetector {
  private rounds = 0;
  private restlessRounds = 0;
  private nextSnapshot = FIRST_SNAPSHOT;
  private snapshot: Service[] | undefined;

  constructor(private readonly board: Board) {}

  rested(): void {
    this.restlessRounds = 0;
  }

  /** Called at the end of each round that leaves work outstanding. */
  isLooping(): boolean {
    const { services, hosts } = this.board;
    if (this.snapshot?.every((earlier, index) => earlier.isInStateOf(services[index]!))) return true;
    if (++this.rounds === this.nextSnapshot) {
      this.snapshot = services.map((service) => service.copy(service.ties, hosts));
      this.nextSnapshot *= 2;
    }
    return ++this.restlessRounds > MOST_RESTLESS_ROUNDS;
  }
}
