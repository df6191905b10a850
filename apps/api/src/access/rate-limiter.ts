/** Allows each key so many requests in each second of the clock. */
export class RateLimiter {
  private readonly counts = new Map<string, number>();
  private second = 0;

  constructor(readonly perSecond: number) {}

  admits(key: string, now = Date.now()): boolean {
    const second = Math.floor(now / 1000);
    if (second !== this.second) this.counts.clear();
    this.second = second;
    const count = (this.counts.get(key) ?? 0) + 1;
    this.counts.set(key, count);
    return count <= this.perSecond;
  }
}
