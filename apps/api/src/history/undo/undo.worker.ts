import { receive, type Shipment } from '../../clusters/work/shipment';
import { parseInSlices, toJson, type Json } from '../../workers/sliced-json';
import { workerTask } from '../../workers/worker-task';
import type { EntryContent } from '../entry-content';
import { invert } from './undo';

export default workerTask(
  async ({ shipment, content }: { shipment: Shipment; content: Json<EntryContent> }) => {
    const { cluster } = receive(shipment, new Date());
    return toJson(invert(await parseInSlices(content), cluster));
  },
);
