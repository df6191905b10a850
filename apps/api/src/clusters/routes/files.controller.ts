import {
  diffClusters,
  draftRequestSchema,
  exportRequestSchema,
  exportSchema,
  pcsScriptSchema,
  reimportRequestSchema,
  reimportSchema,
  type DraftRequest,
  type Export,
  type ExportRequest,
  type PcsScript,
  type Reimport,
  type ReimportRequest,
} from '@berth/model';
import { Body, Get, Post, Put, Query } from '@nestjs/common';
import { z } from 'zod';
import { Compute, type Json } from '../../compute';
import { Actor } from '../../http';
import { ClusterStore } from '../storage/cluster-store';
import {
  requireRevision,
  requireStandalone,
  type Revision,
  type StoredCluster,
} from '../storage/stored-cluster';
import { Call, ClusterCall, ClusterController, Reads, Stored, Writes } from './cluster-call';

const exportQuerySchema = z.object({ release: z.enum(['8', '9']).optional() });

@ClusterController('', 'Files')
export class FilesController {
  constructor(
    private readonly store: ClusterStore,
    private readonly compute: Compute,
  ) {}

  @Put('files')
  @Writes('Import again, in place of what is stored', 200, reimportSchema)
  async reimport(
    @Call() call: ClusterCall,
    @Body({ schema: reimportRequestSchema }) body: ReimportRequest,
  ): Promise<Reimport> {
    const isDry = call.takeDryRun();
    const { isUploader } = call.actor;
    let outcome!: Omit<Reimport, 'revision'>;
    const decide = async (current: StoredCluster): Promise<Revision | undefined> => {
      call.requireMatch(current);
      requireRevision(current, body.revision);
      requireStandalone(current);
      const request = {
        files: body.files,
        hardwareOnly: body.hardwareOnly,
        confirmed: (body.confirm || isDry) && !isUploader,
      };
      const { end, findings, moves } = await this.compute.run('reimportCluster', current, request);
      // An uploader may not read what is stored.
      outcome = { findings, diff: diffClusters(isUploader ? end : current.cluster, end, Object.is) };
      return isDry
        ? undefined
        : { kind: call.actor.isUploader ? 'sync' : 'import', actor: call.actor, after: end, moves };
    };
    const stored = await this.store.update(call.name, decide, { evenLocked: true });
    call.tag(stored);
    return { revision: stored.revision, ...outcome };
  }

  @Get('export')
  @Reads("Export the cluster as its manager's files", exportSchema)
  export(
    @Stored() stored: StoredCluster,
    @Actor() actor: Actor,
    @Query({ schema: exportQuerySchema }) { release }: z.infer<typeof exportQuerySchema>,
  ): Promise<Json<Export>> {
    return this.exportDraft(stored, actor, { release: release && (release === '8' ? 8 : 9) });
  }

  @Post('export')
  @Reads('Export the cluster as it would be after a draft', exportSchema)
  exportDraft(
    @Stored() stored: StoredCluster,
    @Actor() { role }: Actor,
    @Body({ schema: exportRequestSchema }) request: ExportRequest,
  ): Promise<Json<Export>> {
    return this.compute.json('exportCluster', stored, { ...request, withSecrets: role === 'administrator' });
  }

  @Post('pcs')
  @Reads('Give the pcs commands that make a draft on a Pacemaker cluster', pcsScriptSchema)
  pcs(
    @Stored() stored: StoredCluster,
    @Body({ schema: draftRequestSchema }) { steps }: DraftRequest,
  ): Promise<Json<PcsScript>> {
    return this.compute.json('pcs', stored, steps);
  }

  @Post('crm')
  @Reads('Give the crmsh commands that make a draft on a Pacemaker cluster', pcsScriptSchema)
  crm(
    @Stored() stored: StoredCluster,
    @Body({ schema: draftRequestSchema }) { steps }: DraftRequest,
  ): Promise<Json<PcsScript>> {
    return this.compute.json('crm', stored, steps);
  }
}
