import type { DateTest } from '@berth/model';
import { judgeDate } from './calendar';

/** The time of one run. It notes the next moment at which anything that asked for it would differ. */
export class Clock {
  /** Milliseconds, cut to a whole second as Pacemaker does. */
  readonly now: number;
  changesAt = Infinity;
  wasRead = false;

  constructor(now: Date) {
    this.now = Math.floor(now.getTime() / 1000) * 1000;
  }

  holds(test: DateTest): boolean {
    const judgement = judgeDate(test, this.now);
    this.hasReached(judgement.until);
    return judgement.holds;
  }

  /** Whether all that has been asked so far has the same answer at another time. */
  holdsAt(time: Date): boolean {
    return time.getTime() >= this.now && time.getTime() < this.changesAt;
  }

  hasReached(time: number): boolean {
    this.wasRead = true;
    if (time > this.now) this.changesAt = Math.min(this.changesAt, time);
    return time <= this.now;
  }
}
