import type { Board } from './board';
import type { Service } from './service';

/**
 * Which services a pass must visit. A service that was left alone stays so until it, a partner or a
 * host changes: loads decide where a service goes, never whether it goes.
 */
export class Agenda {
  private clock = 0;
  private allWokenAt = -1;
  /** A bit for each service that was ever woken, so that a pass need not look at the others. */
  private readonly listed: Int32Array;
  /** A bundle shares the slot of its first member, so that one write wakes it whole. */
  private readonly wokenAt: Int32Array;
  private readonly visitedAt: Int32Array;

  constructor(private readonly board: Board) {
    const count = board.services.length;
    this.listed = new Int32Array(Math.ceil(count / 32));
    this.wokenAt = new Int32Array(count);
    this.visitedAt = new Int32Array(count);
  }

  wake(index: number): void {
    const members = this.board.constraints.ties[index]!.bundle?.members;
    this.wokenAt[members?.[0] ?? index] = ++this.clock;
    if (this.listed[index >> 5]! & (1 << index)) return;
    for (const member of members ?? [index]) this.listed[member >> 5]! |= 1 << member;
  }

  wakeWithPartners({ index, ties }: Service): void {
    this.wake(index);
    for (const { partner } of ties.separations) this.wake(partner);
  }

  wakeAll(): void {
    this.allWokenAt = ++this.clock;
    this.listed.fill(-1);
  }

  /** Visits in id order, including those further on that an earlier visit wakes. */
  pass(visit: (service: Service) => void): void {
    const { board, wokenAt, visitedAt } = this;
    const { ties } = board.constraints;
    for (let index = this.nextListed(0); index < ties.length; index = this.nextListed(index + 1)) {
      const woken = Math.max(this.allWokenAt, wokenAt[ties[index]!.bundle?.members[0] ?? index]!);
      if (woken <= visitedAt[index]!) continue;
      visitedAt[index] = this.clock;
      visit(board.edit(index));
    }
  }

  private nextListed(from: number): number {
    const { listed } = this;
    let word = from >> 5;
    let bits = word < listed.length ? listed[word]! & (-1 << from) : 0;
    while (bits === 0 && ++word < listed.length) bits = listed[word]!;
    return bits === 0 ? 32 * listed.length : 32 * word + 31 - Math.clz32(bits & -bits);
  }
}
