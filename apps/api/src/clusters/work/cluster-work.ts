import { simulate, type Simulation } from '@berth/engine';
import type { Files } from '@berth/formats';
import { emptyCluster, type Cluster, type PreviewRequest } from '@berth/model';
import { Injectable } from '@nestjs/common';
import type { Reply } from '../../http';
import { parseInSlices, type Json } from '../../workers/sliced-json';
import { WorkerPool } from '../../workers/worker-pool';
import type clusterJob from './cluster-job.worker';
import { takeDelivery, type Delivery } from './delivery';
import { effortToCompile, needsWorker } from './effort';
import { jobNamed, type AnswerOf, type Imported, type JobName, type Played, type RequestOf } from './jobs';
import { ship } from './shipment';

/** Calls the libraries: at once where that is quick, and otherwise in a worker thread. */
@Injectable()
export class ClusterWork {
  constructor(private readonly pool: WorkerPool) {}

  async ask<Name extends JobName>(
    job: Name,
    start: Simulation,
    request: RequestOf<Name>,
  ): Promise<AnswerOf<Name>> {
    const { effort, run } = jobNamed(job);
    if (!needsWorker(effort(start.cluster, request))) return run(start, request);
    return this.askWorker(job, start.cluster, request);
  }

  /** For a route that only passes the answer on, which then is never parsed here. `heading` goes before it. */
  async reply<Name extends JobName, Heading extends object>(
    job: Name,
    start: Simulation,
    request: RequestOf<Name>,
    heading?: Heading,
  ): Promise<Reply<Heading & AnswerOf<Name>>> {
    const { effort, run } = jobNamed(job);
    if (!needsWorker(effort(start.cluster, request))) return { ...heading!, ...run(start, request) };
    return this.send(job, start.cluster, request, heading);
  }

  /** A preview with the state that it ends in. */
  play(start: Simulation, request: PreviewRequest): Promise<Played> {
    return this.ask('play', start, request);
  }

  import(files: Files): Promise<Imported> {
    return this.ask('import', simulate(emptyCluster('proxmox'), new Date()), files);
  }

  async compile(cluster: Cluster): Promise<Simulation> {
    if (!needsWorker(effortToCompile(cluster))) return simulate(cluster, new Date());
    return (await this.askWorker('compile', cluster, undefined)).end;
  }

  private async askWorker<Name extends JobName>(
    job: Name,
    cluster: Cluster,
    request: RequestOf<Name>,
  ): Promise<AnswerOf<Name>> {
    const { end, ...answer } = await parseInSlices<{ end?: Delivery }>(
      await this.send(job, cluster, request),
    );
    return { ...answer, ...(end && takeDelivery(cluster, end)) } as AnswerOf<Name>;
  }

  private send(
    job: JobName,
    cluster: Cluster,
    request: RequestOf<JobName>,
    heading?: object,
  ): Promise<Json<never>> {
    return ship(cluster, (shipment) =>
      this.pool.run<typeof clusterJob>('cluster-job', { shipment, job, request, heading }),
    ) as Promise<Json<never>>;
  }
}
