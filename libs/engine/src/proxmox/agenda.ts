import type { Board } from './board';
import type { Service } from './service';

/**
 * Which services a pass must visit. A service that was left alone stays so until it, a partner or a
 * host changes: loads decide where a service goes, never whether it goes.
 */
export class Agenda {
  private clock = 1;
  /** A bundle shares the slot of its first member, so that one write wakes it whole. */
  private readonly slots: Int32Array;
  private readonly wokenAt: Int32Array;
  private readonly visitedAt: Int32Array;

  constructor(private readonly board: Board) {
    const count = board.services.length;
    this.slots = board.constraints.firstInBundle;
    this.wokenAt = new Int32Array(count);
    this.visitedAt = new Int32Array(count).fill(this.clock);
  }

  wake(index: number): void {
    this.wokenAt[this.slots[index]!] = this.clock;
  }

  wakeWithPartners({ index, ties }: Service): void {
    this.wake(index);
    for (const { partner } of ties.separations) this.wake(partner);
  }

  wakeAll(): void {
    this.wokenAt.fill(this.clock);
  }

  /** Visits in id order, including those further on that an earlier visit wakes. */
  pass(visit: (service: Service) => void): void {
    const { slots, wokenAt, visitedAt } = this;
    for (let index = 0; index < slots.length; index++) {
      if (wokenAt[slots[index]!]! < visitedAt[index]!) continue;
      visitedAt[index] = ++this.clock;
      visit(this.board.services[index]!);
    }
  }
}
