import { workerTask } from '../workers/worker-task';
import { newsIn } from './news';

export default workerTask(newsIn);
