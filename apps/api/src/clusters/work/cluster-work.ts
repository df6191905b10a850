import { simulate, type Simulation } from '@berth/engine';
import { importFiles, type Files, type ImportResult } from '@berth/formats';
import { LIMITS, type PreviewRequest } from '@berth/model';
import { Injectable } from '@nestjs/common';
import { sumBy } from 'es-toolkit';
import { WorkerPool } from '../../workers/worker-pool';
import type clusterJob from './cluster-job.worker';
import { isHeavy } from './effort';
import type importJob from './import.worker';
import { play, runJob, type AnswerOf, type Job, type Played, type RequestOf } from './jobs';

const MOST_CHARACTERS_INLINE = 500_000;

/** Calls the libraries: at once where that is quick, and otherwise in a worker thread. */
@Injectable()
export class ClusterWork {
  constructor(private readonly pool: WorkerPool) {}

  async import(files: Files): Promise<ImportResult> {
    const size = sumBy(Object.values(files), ({ length }) => length);
    // Files past the limit are refused at once, so they need not be copied to a worker first.
    const isQuick = size <= MOST_CHARACTERS_INLINE || size > LIMITS.importBytes;
    return isQuick ? importFiles(files) : this.pool.run<typeof importJob>('import', files);
  }

  async ask<Name extends Job>(
    job: Name,
    start: Simulation,
    request: RequestOf<Name>,
  ): Promise<AnswerOf<Name>> {
    if (!isHeavy(start.cluster, request)) return runJob(job, start, request);
    const input = { job, cluster: start.cluster, request };
    return (await this.pool.run<typeof clusterJob>('cluster-job', input)) as AnswerOf<Name>;
  }

  /** A preview with the state that it ends in. */
  async play(start: Simulation, request: PreviewRequest): Promise<Played> {
    if (!isHeavy(start.cluster, request)) return play(start, request);
    const played = await this.ask('write', start, request);
    return { ...played, end: simulate(played.end, new Date()) };
  }
}
