import { Worker } from 'node:worker_threads';
import { Refusal, type Cluster } from '@berth/model';
import type { Progress } from '@berth/planning';
import { LRUCache } from 'lru-cache';
import { packagePath } from '../package-path';
import type { JobName } from './jobs';
import type { Answered, FromWorker, Heading, ToWorker } from './messages';
import { applyPatch, patchBetween, type Patch } from './patch';
import { parseInSlices, slicesOf, type Json } from './sliced-json';

const HEAP_MB = 2048;
/** Twice the default, since a run makes much that it drops at once. */
const YOUNG_HEAP_MB = 96;
/** Resources and rules, over all the clusters that one worker keeps compiled. A larger cluster is alone there. */
const MOST_ITEMS = 40_000;

/** The client that waits for an answer. */
export interface Caller {
  /** Fires when it hangs up, which cancels the job. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** The cluster that a job runs on. */
export interface Subject extends Heading {
  cluster: Cluster;
  caller?: Caller;
}

export type Outcome = Omit<Answered, 'end'> & { end?: Cluster };

/** One worker, which runs one job at a time, and the clusters that it has. */
export class ComputeThread {
  /** A cluster is never changed in place, so the same object is the same revision. */
  readonly residents = new LRUCache<string, Cluster>({
    maxSize: MOST_ITEMS,
    sizeCalculation: ({ resources, rules }) => Math.min(MOST_ITEMS, 500 + resources.length + rules.length),
  });
  isStopped = false;

  private readonly worker = new Worker(packagePath('dist/server/compute.worker.js'), {
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB, maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
  });
  private receive: (message: FromWorker) => void = () => {};

  constructor() {
    const end = (fault: unknown): void => {
      this.isStopped = true;
      this.receive({ fault });
    };
    this.worker
      .on('message', (message: FromWorker) => this.receive(message))
      .on('error', (error) => end(isOutOfMemory(error) ? outOfMemory() : error))
      .on('exit', () => end(new Error('A worker stopped.')));
  }

  async run(job: JobName, subject: Subject, input: unknown): Promise<Outcome> {
    const { name, revision, connected, cluster, caller } = subject;
    const known = this.residents.get(name);
    const patch = known === cluster ? undefined : await slicesOf(patchBetween(known, cluster, Object.is));
    this.residents.set(name, cluster);
    const residents = [...this.residents.keys()];
    const message = { job, input, heading: { name, revision, connected }, patch, residents };
    const { end: json, ...outcome } = await this.exchange(message, caller).catch((error: unknown) => {
      // After a fault there is no telling what the worker has.
      if (!(error instanceof Refusal)) this.residents.delete(name);
      throw error;
    });
    if (!json) return outcome;
    const end = applyPatch(cluster, await parseInSlices(json as Json<Patch>));
    this.residents.set(name, end);
    return { ...outcome, end };
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await this.worker.terminate();
  }

  private exchange(message: ToWorker, caller: Caller = {}): Promise<Answered> {
    return new Promise((resolve, reject) => {
      if (this.isStopped) throw new Error('A worker stopped.');
      this.receive = (reply) => {
        if ('progress' in reply) return caller.onProgress?.(reply.progress);
        // Or the last answer would stay in memory until the next job.
        this.receive = () => {};
        if ('json' in reply) resolve(reply);
        else reject('refusal' in reply ? new Refusal(...reply.refusal) : reply.fault);
      };
      this.worker.postMessage(message);
    });
  }
}

const isOutOfMemory = ({ code }: NodeJS.ErrnoException): boolean => code === 'ERR_WORKER_OUT_OF_MEMORY';

const outOfMemory = (): Refusal =>
  new Refusal('memory-limit', `This takes more memory than the limit of ${HEAP_MB} MB.`);
