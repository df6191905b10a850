import { availableParallelism } from 'node:os';
import { Refusal } from '@berth/model';
import { clamp, remove } from 'es-toolkit';
import PQueue from 'p-queue';
import { Problem } from '../http/problem';
import { ComputeThread, type Outcome, type Subject } from './compute-thread';
import type { JobName } from './jobs';

const TIME_LIMIT_SECONDS = 60;
const MOST_WAITING = { long: 256, all: 4096 };
/** A job that nobody waits for any more may still end by itself, which saves the worker and its clusters. */
const GRACE_MS = 1000;
const TRIM_EVERY_MS = 10 * 60_000;
const IDLE_THREADS_KEPT = 2;

export interface Limits {
  /** Counts the wait for a free thread too. */
  seconds?: number;
  /** It may well use up its time limit, so it leaves one thread to other jobs. */
  isLong?: boolean;
}

/** Gives each job a thread, if it can one that has the cluster already, and stops the job at its limits. */
export class ThreadPool {
  /** More threads than a small machine has cores, so that short jobs do not wait behind long ones. */
  readonly size = clamp(availableParallelism(), 4, 8);

  private readonly threads = new Set<ComputeThread>();
  /** The one used last comes last. */
  private readonly idle: ComputeThread[] = [];
  private readonly allJobs = new PQueue({ concurrency: this.size });
  private readonly longJobs = new PQueue({ concurrency: this.size - 1 });
  private readonly trimming = setInterval(() => {
    for (const thread of this.idle.slice(0, -IDLE_THREADS_KEPT)) void thread.stop();
  }, TRIM_EVERY_MS).unref();
  private isClosed = false;

  run(job: JobName, subject: Subject, input: unknown, limits: Limits = {}): Promise<Outcome> {
    const { seconds = TIME_LIMIT_SECONDS, isLong } = limits;
    const signal = subject.caller?.signal;
    return new Promise((resolve, reject) => {
      // A scrape of the metrics asks a long question of every cluster at once, on behalf of no client.
      const isLongQueueFull = isLong && signal && this.longJobs.size >= MOST_WAITING.long;
      if (isLongQueueFull || this.allJobs.size >= MOST_WAITING.all)
        throw new Problem(503, 'busy', 'Too much work is waiting.', { retryAfter: 5 });

      let thread: ComputeThread | undefined;
      let isAbandoned = false;
      const abandon = (cause: Error): void => {
        isAbandoned = true;
        reject(cause);
        setTimeout(() => void thread?.stop(), GRACE_MS).unref();
      };
      const cancel = (): void => abandon(new Problem(499, 'cancelled', 'The request was cancelled.'));
      const expire = (): void =>
        abandon(new Refusal('time-limit', `This takes longer than the limit of ${seconds} s.`));
      if (signal?.aborted) return cancel();
      signal?.addEventListener('abort', cancel);
      const timer = setTimeout(expire, seconds * 1000);

      const start = async (): Promise<void> => {
        if (isAbandoned) return;
        thread = this.take(subject);
        this.keepOneReady();
        try {
          resolve(await thread.run(job, subject, input));
        } finally {
          this.idle.push(thread);
          thread = undefined;
        }
      };
      const queue = (): Promise<void> => this.allJobs.add(start);
      (isLong ? this.longJobs.add(queue) : queue())
        .catch((error: unknown) => reject(this.isClosed ? stopping() : error))
        .finally(() => {
          clearTimeout(timer);
          signal?.removeEventListener('abort', cancel);
        });
    });
  }

  /** A worker takes a few tenths of a second to start, which no preview should have to wait for. */
  keepOneReady(): void {
    if (this.idle.length === 0 && this.threads.size < this.size) this.idle.push(this.spawn());
  }

  forget(name: string): void {
    for (const { residents } of this.threads) residents.delete(name);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearInterval(this.trimming);
    await Promise.all(Array.from(this.threads, (thread) => thread.stop()));
  }

  private take({ name, cluster }: Subject): ComputeThread {
    if (this.isClosed) throw stopping();
    for (const thread of remove(this.idle, ({ isStopped }) => isStopped)) this.threads.delete(thread);
    const thread =
      this.idle.findLast(({ residents }) => residents.peek(name) === cluster) ??
      this.idle.findLast(({ residents }) => residents.has(name)) ??
      this.idle.at(-1);
    remove(this.idle, (other) => other === thread);
    return thread ?? this.spawn();
  }

  private spawn(): ComputeThread {
    const thread = new ComputeThread();
    this.threads.add(thread);
    return thread;
  }
}

const stopping = (): Problem => new Problem(503, 'stopping', 'Berth is stopping.');
