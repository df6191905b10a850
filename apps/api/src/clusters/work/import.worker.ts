import { importFiles, type Files } from '@berth/formats';
import { workerTask } from '../../workers/worker-task';

export default workerTask((files: Files) => importFiles(files));
