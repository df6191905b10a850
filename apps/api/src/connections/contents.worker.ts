import { Refusal } from '@berth/model';
import { contentsOf, LiveFailure, type Answers } from '@berth/proxmox';
import { workerTask } from '../workers/worker-task';

export default workerTask((answers: Answers) => {
  try {
    return contentsOf(answers);
  } catch (error) {
    // Only a refusal keeps its class between threads.
    throw error instanceof LiveFailure ? new Refusal(error.code, error.message) : error;
  }
});
