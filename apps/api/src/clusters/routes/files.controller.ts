import { simulate } from '@berth/engine';
import {
  diffClusters,
  exportRequestSchema,
  exportSchema,
  Refusal,
  reimportRequestSchema,
  reimportSchema,
  type Diff,
  type Export,
  type ExportRequest,
  type Reimport,
  type ReimportRequest,
} from '@berth/model';
import { Body, Get, Post, Put, Query } from '@nestjs/common';
import { z } from 'zod';
import { requireRevision, requireStandalone } from '../cluster-writes';
import { keepingLocalFacts } from '../reimport';
import { ClusterStore } from '../storage/cluster-store';
import type { Revision } from '../storage/stored-cluster';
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
    const { cluster, findings } = await this.work.import(body.files);
    let diff!: Diff;
    const stored = await this.store.update(
      call.name,
      (current): Revision | undefined => {
        call.requireMatch(current);
        requireRevision(current, body.revision);
        requireStandalone(current);
        const before = current.simulation.cluster;
        if (before.manager !== cluster.manager) {
          throw new Refusal(
            'wrong-manager',
            `These are ${cluster.manager} files, but this is a ${before.manager} cluster.`,
          );
        }
        const after = keepingLocalFacts(before, cluster);
        diff = diffClusters(before, after);
        return isDry ? undefined : { kind: 'import', actor: call.actor, next: simulate(after, new Date()) };
      },
      { evenLocked: true },
    );
    call.tag(stored);
    return { revision: stored.revision, findings, diff };
  }

  @Get('export')
  @Reads("Export the cluster as its manager's files", exportSchema)
  export(
    @Call() call: ClusterCall,
    @Query({ schema: exportQuerySchema }) { release }: z.infer<typeof exportQuerySchema>,
  ): Promise<Export> {
    return this.exportDraft(call, { release: release && (release === '8' ? 8 : 9) });
  }

  @Post('export')
  @Reads('Export the cluster as it would be after a draft', exportSchema)
  async exportDraft(
    @Call() call: ClusterCall,
    @Body({ schema: exportRequestSchema }) request: ExportRequest,
  ): Promise<Export> {
    const { simulation } = await this.desk.read(call);
    return this.work.ask('export', simulation, {
      ...request,
      withSecrets: call.actor.role === 'administrator',
    });
  }
}
