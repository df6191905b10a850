import { toJson, type Json } from '../../workers/sliced-json';
import { workerTask } from '../../workers/worker-task';
import { deliveryOf } from './delivery';
import { jobNamed, type JobName, type RequestOf } from './jobs';
import { keep, receive, type Shipment } from './shipment';

interface Order {
  shipment: Shipment;
  job: JobName;
  request: RequestOf<JobName>;
  /** Fields to put before those of the answer. */
  heading?: object;
}

export default workerTask(({ shipment, job, request, heading }: Order): Json<unknown> => {
  const start = receive(shipment, new Date());
  const answer = jobNamed(job).run(start, request);
  const end = 'end' in answer ? answer.end : undefined;
  return toJson({ ...heading, ...answer, end: end && deliveryOf(start.cluster, end, keep(end)) });
});
