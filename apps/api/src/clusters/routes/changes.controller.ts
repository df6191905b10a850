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
  ): Promise<Results> {
    const { revision, simulation } = await this.desk.read(call);
    return { revision, ...(await this.work.ask('preview', simulation, request)) };
  }

  @Post('explain')
  @Reads("Give every node's verdict on some resources, as stored or after a draft", explainedSchema)
  async explain(
    @Call() call: ClusterCall,
    @Body({ schema: explainRequestSchema }) request: ExplainRequest,
  ): Promise<Explained> {
    const { revision, simulation } = await this.desk.read(call);
    return { revision, ...(await this.work.ask('explain', simulation, request)) };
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
