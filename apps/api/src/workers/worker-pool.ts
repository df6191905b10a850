import { availableParallelism } from 'node:os';
import { MessageChannel } from 'node:worker_threads';
import { Refusal } from '@berth/model';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { clamp } from 'es-toolkit';
import PQueue from 'p-queue';
import { Piscina } from 'piscina';
import { Problem } from '../http/problem';
import { workerFile } from './worker-file';
import type { Verdict } from './worker-task';

const DEFAULT_TIME_LIMIT_MS = 60_000;
const HEAP_MB = 2048;
const QUEUE_LENGTH = 256;

interface Typed {
  types?: { input: unknown; output: unknown; progress: unknown };
}
type TypesOf<Task extends Typed> = NonNullable<Task['types']>;

export interface RunOptions<Progress> {
  /** Counts the wait for a free thread too. */
  timeLimitMs?: number;
  /** It may well use up its time limit, so it leaves one thread to other work. */
  isLong?: boolean;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Runs work that would hold up the event loop. Work that is cancelled or out of time stops at once. */
@Injectable()
export class WorkerPool implements OnApplicationShutdown {
  /** More threads than a small machine has cores, so that short work does not wait behind long work. */
  readonly size = clamp(availableParallelism(), 4, 8);

  private readonly threads = new Piscina({
    minThreads: 0,
    maxThreads: this.size,
    idleTimeout: 10 * 60_000,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  });

  // Work waits here and not in Piscina, which starts no new thread for its queue when it has stopped one.
  private readonly allWork = new PQueue({ concurrency: this.size });
  private readonly longWork = new PQueue({ concurrency: this.size - 1 });

  /** Runs the task that `<worker>.worker.ts` exports. Name its type: `run<typeof sweep>('sweep', input)`. */
  async run<Task extends Typed>(
    worker: string,
    input: TypesOf<Task>['input'],
    options: RunOptions<TypesOf<Task>['progress']> = {},
  ): Promise<TypesOf<Task>['output']> {
    const { timeLimitMs = DEFAULT_TIME_LIMIT_MS, isLong, signal, onProgress } = options;
    if ((isLong ? this.longWork : this.allWork).size >= QUEUE_LENGTH) {
      throw new Problem(503, 'busy', 'Too much heavy work is waiting.', { retryAfter: 5 });
    }
    const timeout = AbortSignal.timeout(timeLimitMs);
    const progress = onProgress && new MessageChannel();
    if (onProgress) progress?.port1.on('message', onProgress);
    const stop = { signal: signal ? AbortSignal.any([signal, timeout]) : timeout };
    const start = (): Promise<Verdict<TypesOf<Task>['output']>> =>
      this.threads.run(
        { input, progressPort: progress?.port2 },
        { filename: workerFile(worker), transferList: progress ? [progress.port2] : [], ...stop },
      );
    const queue = (): ReturnType<typeof start> => this.allWork.add(start, stop);
    try {
      const verdict = await (isLong ? this.longWork.add(queue, stop) : queue());
      if ('refusal' in verdict) throw new Refusal(...verdict.refusal);
      return verdict.output;
    } catch (error) {
      if (this.allWork.isPaused) throw new Problem(503, 'stopping', 'Berth is stopping.');
      if (signal?.aborted) throw new Problem(499, 'cancelled', 'The request was cancelled.');
      if (timeout.aborted) {
        throw new Refusal('time-limit', `This takes longer than the limit of ${timeLimitMs / 1000} s.`);
      }
      if ((error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY') {
        throw new Refusal('memory-limit', `This takes more memory than the limit of ${HEAP_MB} MB.`);
      }
      throw error;
    } finally {
      progress?.port1.close();
    }
  }

  async onApplicationShutdown(): Promise<void> {
    this.allWork.pause();
    await this.threads.destroy();
  }
}
