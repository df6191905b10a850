import type { Simulation } from '@berth/engine';
import { emptyCluster, type Cluster } from '@berth/model';
import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import type { Subject } from './compute-thread';
import type { JobName, JOBS } from './jobs';
import { parseInSlices, type Json } from './sliced-json';
import { ThreadPool, type Limits } from './thread-pool';

/** The jobs whose answers are kept. A date rule that only a failure brings into play can change a sweep unnoticed. */
const KEEP_MS = { standing: Infinity, baseline: 60_000 };

export type InputOf<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[1];
type Parsed<Value> = Value extends Uint8Array & Json<infer Inner> ? Inner : Value;
type Output<Name extends JobName> = Parsed<Awaited<ReturnType<(typeof JOBS)[Name]>>>;
type Plain<Value> = Value extends Simulation ? Cluster : Value;

/** What a job gives, with a cluster in place of the simulation that it ends in. */
export type AnswerOf<Name extends JobName> = { [Key in keyof Output<Name>]: Plain<Output<Name>[Key]> };

interface CachedAnswer {
  until: number;
  answer: Promise<unknown>;
}

/** The subject of a job that makes a cluster, or that needs none. */
export function noCluster(name = ''): Subject {
  return { name, revision: 0, connected: false, cluster: emptyCluster('proxmox') };
}

/** Runs the jobs in `jobs/index.ts` in worker threads. This is the API's only way to the engine and the parsers. */
@Injectable()
export class Compute implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly pool = new ThreadPool();
  private readonly answers = new WeakMap<Cluster, Map<JobName, CachedAnswer>>();

  async run<Name extends JobName>(
    job: Name,
    subject: Subject,
    input: InputOf<Name>,
    limits?: Limits,
  ): Promise<AnswerOf<Name>> {
    const { json, end } = await this.pool.run(job, subject, input, limits);
    return Object.assign(await parseInSlices(json as Json<AnswerOf<Name>>), end && { end });
  }

  /** The answer as the worker wrote it, for a route that only passes it on. */
  async json<Name extends JobName>(
    job: Name,
    subject: Subject,
    input: InputOf<Name>,
    limits?: Limits,
  ): Promise<Json<AnswerOf<Name>>> {
    return (await this.pool.run(job, subject, input, limits)).json as Json<AnswerOf<Name>>;
  }

  /** For what every overview asks of every cluster. Callers share the answer, so none of them can cancel it. */
  cached<Name extends keyof typeof KEEP_MS>(
    job: Name,
    subject: Subject,
    limits?: Limits,
  ): Promise<AnswerOf<Name>> {
    const answers = this.answers.get(subject.cluster) ?? new Map<JobName, CachedAnswer>();
    const known = answers.get(job);
    if (known && known.until > Date.now()) return known.answer as Promise<AnswerOf<Name>>;
    const answer = this.pool
      .run(job, { ...subject, caller: undefined }, undefined, limits)
      .then((outcome) => {
        entry.until = Math.min(Date.now() + KEEP_MS[job], outcome.changesAt);
        return parseInSlices(outcome.json as Json<AnswerOf<Name>>);
      });
    const entry = { until: Infinity, answer };
    answer.catch(() => answers.delete(job));
    this.answers.set(subject.cluster, answers.set(job, entry));
    return answer;
  }

  /** Lets the workers drop a deleted cluster. */
  forget(name: string): void {
    this.pool.forget(name);
  }

  onApplicationBootstrap(): void {
    this.pool.keepOneReady();
  }

  onApplicationShutdown(): Promise<void> {
    return this.pool.close();
  }
}
