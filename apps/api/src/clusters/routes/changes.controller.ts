import {
  explainedSchema,
  explainRequestSchema,
  previewRequestSchema,
  resultsSchema,
  writeRequestSchema,
  type Explained,
  type ExplainRequest,
  type PreviewRequest,
  type Results,
  type WriteRequest,
} from '@berth/model';
import { Body, Post } from '@nestjs/common';
import type { Reply } from '../../http';
import { ClusterWork } from '../work/cluster-work';
import { Call, ClusterCall, ClusterController, Reads, Writes } from './cluster-call';
import { ClusterDesk } from './cluster-desk';

@ClusterController('', 'Previews and changes')
export class ChangesController {
  constructor(
    private readonly desk: ClusterDesk,
    private readonly work: ClusterWork,
  ) {}

  @Post('preview')
  @Reads('Preview steps of changes, and store nothing', resultsSchema)
  async preview(
    @Call() call: ClusterCall,
    @Body({ schema: previewRequestSchema }) request: PreviewRequest,
  ): Promise<Reply<Results>> {
    const { revision, simulation } = await this.desk.read(call);
    return this.work.reply('preview', simulation, request, { revision });
  }

  @Post('explain')
  @Reads("Give every node's verdict on some resources, as stored or after a draft", explainedSchema)
  async explain(
    @Call() call: ClusterCall,
    @Body({ schema: explainRequestSchema }) request: ExplainRequest,
  ): Promise<Reply<Explained>> {
    const { revision, simulation } = await this.desk.read(call);
    return this.work.reply('explain', simulation, request, { revision });
  }

  @Post('changes')
  @Writes('Apply changes, all or nothing')
  apply(
    @Call() call: ClusterCall,
    @Body({ schema: writeRequestSchema }) body: WriteRequest,
  ): Promise<Results> {
    const { changes = [], steps = [{ changes }], revision, ...rest } = body;
    return this.desk.write(call, () => ({ ...rest, steps }), revision);
  }
}
