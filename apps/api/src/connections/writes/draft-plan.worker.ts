import type { ProxmoxCluster, Step } from '@berth/model';
import { workerTask } from '../../workers/worker-task';
import { simulateNow } from '../states';
import { planDraft } from './draft-plan';

export default workerTask(({ cluster, steps }: { cluster: ProxmoxCluster; steps: Step[] }) =>
  planDraft(simulateNow(cluster), steps),
);
