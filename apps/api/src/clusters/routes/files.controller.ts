import {
  diffClusters,
  exportRequestSchema,
  exportSchema,
  reimportRequestSchema,
  reimportSchema,
  type Export,
  type ExportRequest,
  type Reimport,
  type ReimportRequest,
} from '@berth/model';
import { Body, Get, Post, Put, Query } from '@nestjs/common';
import { z } from 'zod';
import type { Reply } from '../../http';
import { requireRevision, requireStandalone } from '../cluster-writes';
import { ClusterStore } from '../storage/cluster-store';
import type { Revision, StoredCluster } from '../storage/stored-cluster';
import { ClusterWork } from '../work/cluster-work';
import { Call, ClusterCall, ClusterController, Reads, Writes } from './cluster-call';
import { ClusterDesk } from './cluster-desk';

const exportQuerySchema = z.object({ release: z.enum(['8', '9']).optional() });

@ClusterController('', 'Files')
export class FilesController {
  constructor(
    private readonly store: ClusterStore,
    private readonly desk: ClusterDesk,
    private readonly work: ClusterWork,
  ) {}

  @Put('files')
  @Writes('Import again, in place of what is stored', 200, reimportSchema)
  async reimport(
    @Call() call: ClusterCall,
    @Body({ schema: reimportRequestSchema }) body: ReimportRequest,
  ): Promise<Reimport> {
    const isDry = call.takeDryRun();
    let outcome!: Omit<Reimport, 'revision'>;
    const decide = async (current: StoredCluster): Promise<Revision | undefined> => {
      call.requireMatch(current);
      requireRevision(current, body.revision);
      requireStandalone(current);
      const read = await this.work.ask('reimport', current.simulation, body.files);
      const { end, findings, moves, diff = diffClusters(current.simulation.cluster, end.cluster) } = read;
      outcome = { findings, diff };
      return isDry ? undefined : { kind: 'import', actor: call.actor, next: end, diff, moves };
    };
    const stored = await this.store.update(call.name, decide, { evenLocked: true });
    call.tag(stored);
    return { revision: stored.revision, ...outcome };
  }

  @Get('export')
  @Reads("Export the cluster as its manager's files", exportSchema)
  export(
    @Call() call: ClusterCall,
    @Query({ schema: exportQuerySchema }) { release }: z.infer<typeof exportQuerySchema>,
  ): Promise<Reply<Export>> {
    return this.exportDraft(call, { release: release && (release === '8' ? 8 : 9) });
  }

  @Post('export')
  @Reads('Export the cluster as it would be after a draft', exportSchema)
  async exportDraft(
    @Call() call: ClusterCall,
    @Body({ schema: exportRequestSchema }) request: ExportRequest,
  ): Promise<Reply<Export>> {
    const { simulation } = await this.desk.read(call);
    return this.work.reply('export', simulation, {
      ...request,
      withSecrets: call.actor.role === 'administrator',
    });
  }
}
