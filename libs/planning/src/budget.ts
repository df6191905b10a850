import { z } from 'zod';

export const progressSchema = z
  .object({ stage: z.string(), done: z.int(), total: z.int() })
  .meta({ id: 'Progress' });
export type Progress = z.infer<typeof progressSchema>;

/** The time that a piece of work may take, and where it says how far it has come. */
export class Budget {
  private readonly deadline: number;

  constructor(
    seconds = Infinity,
    readonly report: (progress: Progress) => void = () => {},
  ) {
    this.deadline = performance.now() + seconds * 1000;
  }

  get secondsLeft(): number {
    return Math.max(0, this.deadline - performance.now()) / 1000;
  }

  get isSpent(): boolean {
    return this.secondsLeft === 0;
  }

  /** Part of the time left, for a sub-task that must not use it all. */
  share(fraction: number): Budget {
    return new Budget(this.secondsLeft * fraction, this.report);
  }
}
