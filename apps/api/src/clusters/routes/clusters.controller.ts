import {
  alreadyExists,
  clusterStateSchema,
  clusterSummarySchema,
  emptyCluster,
  exampleSchema,
  importedClusterSchema,
  newClusterSchema,
  type ClusterState,
  type ClusterSummary,
  type Example,
  type ImportedCluster,
  type NewCluster,
} from '@berth/model';
import { Body, Controller, Delete, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import { Compute, noCluster, type AnswerOf, type Json } from '../../compute';
import { requireMayCreate, type StoredCluster } from '../storage/stored-cluster';
import { Access, Actor, Answers, FILTERS_CLUSTERS } from '../../http';
import { exampleFiles, listExamples } from '../examples';
import { ClusterStore } from '../storage/cluster-store';
import { Call, ClusterCall, DryRun, NameParam, Reads, Stored } from './cluster-call';
import { pageOf, pageQuerySchema, pageSchema, type Page, type PageQuery } from './paging';

@Controller('api/v1')
@ApiTags('Clusters')
export class ClustersController {
  constructor(
    private readonly store: ClusterStore,
    private readonly compute: Compute,
  ) {}

  @Get('examples')
  @Access('viewer', FILTERS_CLUSTERS)
  @Answers('List the example clusters', z.object({ items: z.array(exampleSchema) }))
  async examples(): Promise<{ items: Example[] }> {
    return { items: await listExamples() };
  }

  @Get('clusters')
  @Access('viewer', FILTERS_CLUSTERS)
  @Answers('List the clusters', pageSchema(clusterSummarySchema))
  async list(
    @Actor() actor: Actor,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<ClusterSummary>> {
    const { items: names, total } = pageOf(await this.store.names(actor), query, (name) => [name]);
    return { items: await this.store.summaries(names), total };
  }

  @Post('clusters')
  @Access('operator', FILTERS_CLUSTERS)
  @Answers('Add a cluster: from files, from an example, or empty', importedClusterSchema, 201)
  @DryRun()
  async create(
    @Call() call: ClusterCall,
    @Body({ schema: newClusterSchema }) body: NewCluster,
  ): Promise<ImportedCluster> {
    const [{ name }, isDry] = [body, call.takeDryRun()];
    requireMayCreate(call.actor, name);
    if ((await this.store.names()).includes(name)) throw alreadyExists('cluster', name);
    const { end: cluster, findings } = await this.contentOf(body);
    const summary = await this.store.summaryOf({
      name,
      revision: 1,
      connected: false,
      updatedAt: new Date(),
      cluster,
    });
    if (!isDry) call.tag(await this.store.create(name, { actor: call.actor, after: cluster }));
    return { ...summary, findings };
  }

  @Get('clusters/:name')
  @Reads('Summarize a cluster', clusterSummarySchema)
  @NameParam()
  summary(@Stored() stored: StoredCluster): Promise<ClusterSummary> {
    return this.store.summaryOf(stored);
  }

  @Get('clusters/:name/state')
  @Reads('Read a whole cluster, with its placement, loads and troubles', clusterStateSchema)
  @NameParam()
  state(@Stored() stored: StoredCluster): Promise<Json<ClusterState>> {
    return this.compute.json('state', stored, undefined);
  }

  @Delete('clusters/:name')
  @Access('operator')
  @Answers("Delete Berth's record of a cluster, and its history")
  @NameParam()
  @DryRun()
  async remove(@Call() call: ClusterCall): Promise<ClusterSummary | void> {
    if (call.takeDryRun()) return this.store.summaryOf(await this.store.read(call.name));
    await this.store.remove(call.name, (current) => {
      call.requireMatch(current);
      if (current.connected)
        call.requireRole('administrator', 'Deleting a connected cluster deletes its connection.');
    });
  }

  private async contentOf({ name, files, example, manager }: NewCluster): Promise<AnswerOf<'importCluster'>> {
    if (manager) return { end: emptyCluster(manager), findings: [] };
    return this.compute.run('importCluster', noCluster(name), files ?? (await exampleFiles(example ?? '')));
  }
}
