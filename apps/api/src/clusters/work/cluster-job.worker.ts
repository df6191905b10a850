import { simulate } from '@berth/engine';
import type { Cluster } from '@berth/model';
import { workerTask } from '../../workers/worker-task';
import { runJob, type Job, type RequestOf } from './jobs';

export default workerTask(
  ({ job, cluster, request }: { job: Job; cluster: Cluster; request: RequestOf<Job> }) =>
    runJob(job, simulate(cluster, new Date()), request),
);
