import { simulate } from '@berth/engine';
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
import { Access, Answers } from '../../http';
import { exampleFiles, listExamples } from '../examples';
import { ClusterStore } from '../storage/cluster-store';
import { stateOf, summaryOf } from '../views';
import { ClusterWork } from '../work/cluster-work';
import type { Imported } from '../work/jobs';
import { Call, ClusterCall, DryRun, NameParam, Reads } from './cluster-call';
import { ClusterDesk } from './cluster-desk';
import { pageOf, pageQuerySchema, pageSchema, type Page, type PageQuery } from './paging';

@Controller('api/v1')
@ApiTags('Clusters')
export class ClustersController {
  constructor(
    private readonly store: ClusterStore,
    private readonly desk: ClusterDesk,
    private readonly work: ClusterWork,
  ) {}

  @Get('examples')
  @Reads('List the example clusters', z.object({ items: z.array(exampleSchema) }))
  async examples(): Promise<{ items: Example[] }> {
    return { items: await listExamples() };
  }

  @Get('clusters')
  @Reads('List the clusters', pageSchema(clusterSummarySchema))
  async list(@Query({ schema: pageQuerySchema }) query: PageQuery): Promise<Page<ClusterSummary>> {
    const { items: names, total } = pageOf(await this.store.names(), query, (name) => [name]);
    return { items: (await this.store.readEach(names)).map(summaryOf), total };
  }

  @Post('clusters')
  @Access('operator')
  @Answers('Add a cluster: from files, from an example, or empty', importedClusterSchema, 201)
  @DryRun()
  async create(
    @Call() call: ClusterCall,
    @Body({ schema: newClusterSchema }) body: NewCluster,
  ): Promise<ImportedCluster> {
    const [{ name }, isDry] = [body, call.takeDryRun()];
    if ((await this.store.names()).includes(name)) throw alreadyExists('cluster', name);
    const { end: simulation, findings } = await this.contentOf(body);
    const summary = summaryOf({ name, revision: 1, connected: false, updatedAt: new Date(), simulation });
    if (!isDry) call.tag(await this.store.create(name, { actor: call.actor, next: simulation }));
    return { ...summary, findings };
  }

  @Get('clusters/:name')
  @Reads('Summarize a cluster', clusterSummarySchema)
  @NameParam()
  async summary(@Call() call: ClusterCall): Promise<ClusterSummary> {
    return summaryOf(await this.desk.read(call));
  }

  @Get('clusters/:name/state')
  @Reads('Read a whole cluster, with its placement, loads and troubles', clusterStateSchema)
  @NameParam()
  async state(@Call() call: ClusterCall): Promise<ClusterState> {
    return stateOf(await this.desk.read(call));
  }

  @Delete('clusters/:name')
  @Access('operator')
  @Answers("Delete Berth's record of a cluster, and its history")
  @NameParam()
  @DryRun()
  async remove(@Call() call: ClusterCall): Promise<ClusterSummary | void> {
    if (call.takeDryRun()) return summaryOf(await this.desk.read(call));
    await this.store.remove(call.name, (current) => {
      call.requireMatch(current);
      if (current.connected)
        call.requireRole('administrator', 'Deleting a connected cluster deletes its connection.');
    });
  }

  private async contentOf({ files, example, manager }: NewCluster): Promise<Imported> {
    if (manager) return { end: simulate(emptyCluster(manager), new Date()), findings: [] };
    return this.work.import(files ?? (await exampleFiles(example ?? '')));
  }
}
