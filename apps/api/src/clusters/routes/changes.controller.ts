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
import { Compute, type Json } from '../../compute';
import { History } from '../../history/history';
import { ClustersService } from '../clusters.service';
import type { StoredCluster } from '../storage/stored-cluster';
import { Call, ClusterCall, ClusterController, Reads, Stored, Writes } from './cluster-call';

@ClusterController('', 'Previews and changes')
export class ChangesController {
  constructor(
    private readonly clusters: ClustersService,
    private readonly compute: Compute,
    private readonly history: History,
  ) {}

  @Post('preview')
  @Reads('Preview steps of changes, and store nothing', resultsSchema)
  preview(
    @Stored() stored: StoredCluster,
    @Body({ schema: previewRequestSchema }) request: PreviewRequest,
  ): Promise<Json<Results>> {
    return this.compute.json('preview', stored, request);
  }

  @Post('explain')
  @Reads("Give every node's verdict on some resources, as stored or after a draft", explainedSchema)
  explain(
    @Stored() stored: StoredCluster,
    @Body({ schema: explainRequestSchema }) request: ExplainRequest,
  ): Promise<Json<Explained>> {
    return this.compute.json('explain', stored, request);
  }

  @Post('changes')
  @Writes('Apply changes, all or nothing')
  async apply(
    @Call() call: ClusterCall,
    @Body({ schema: writeRequestSchema }) body: WriteRequest,
  ): Promise<Results> {
    const { changes = [], steps = [{ changes }], revision, ...rest } = body;
    await this.history.refuseRepeat(call.name, body.id);
    try {
      return await this.clusters.write(call, () => ({ ...rest, steps }), revision);
    } catch (error) {
      // The same write may have been under way.
      await this.history.refuseRepeat(call.name, body.id);
      throw error;
    }
  }
}
