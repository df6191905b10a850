import { Refusal } from '@berth/model';
import { workerTask } from '../../src/workers/worker-task';

export default workerTask((job: 'answer' | 'refuse' | 'spin', report: (progress: string) => void) => {
  if (job === 'refuse') throw new Refusal('no', 'Not this.', { hint: 1 }, 'conflict');
  report('started');
  while (job === 'spin');
  return 42;
});
