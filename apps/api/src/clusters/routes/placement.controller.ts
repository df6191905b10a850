import {
  explanationSchema,
  moveOptionSchema,
  nameSchema,
  placementSchema,
  type Explanation,
  type MoveOption,
  type Placement,
  type Results,
} from '@berth/model';
import { Body, Get, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Compute, type Json } from '../../compute';
import { ClustersService } from '../clusters.service';
import { requireItem } from '../items';
import type { StoredCluster } from '../storage/stored-cluster';
import { Call, ClusterCall, ClusterController, Reads, Stored, Writes } from './cluster-call';
import { pageSchema, type Page } from './paging';
import { resourceQuerySchema, type ResourceQuery } from './queries';

const targetSchema = z.strictObject({ node: nameSchema });
type Target = z.infer<typeof targetSchema>;

@ClusterController('', 'Scores and moves')
export class PlacementController {
  constructor(
    private readonly clusters: ClustersService,
    private readonly compute: Compute,
  ) {}

  @Get('placement')
  @Reads('Say where each resource is', placementSchema)
  placement(@Stored() stored: StoredCluster): Promise<Json<Placement>> {
    return this.compute.json('placement', stored, undefined);
  }

  @Get('scores')
  @Reads("Give every node's verdict, for a page of resources", pageSchema(explanationSchema))
  matrix(
    @Stored() stored: StoredCluster,
    @Query({ schema: resourceQuerySchema }) query: ResourceQuery,
  ): Promise<Json<Page<Explanation>>> {
    return this.compute.json('scores', stored, query);
  }

  @Get('resources/:id/scores')
  @Reads("Give every node's verdict on a resource", explanationSchema)
  async scores(@Stored() stored: StoredCluster, @Param('id') id: string): Promise<Explanation> {
    requireItem(stored.cluster, 'resources', id);
    return (await this.compute.run('explain', stored, { resources: [id] })).explanations[id]!;
  }

  @Get('resources/:id/motion')
  @Reads(
    'Say for every node whether a resource can move there',
    z.object({ items: z.array(moveOptionSchema) }),
  )
  motion(@Stored() stored: StoredCluster, @Param('id') id: string): Promise<Json<{ items: MoveOption[] }>> {
    requireItem(stored.cluster, 'resources', id);
    return this.compute.json('motion', stored, id);
  }

  @Post('resources/:id/migrate')
  @Writes('Move a resource, live where it can')
  migrate(
    @Call() call: ClusterCall,
    @Param('id') resource: string,
    @Body({ schema: targetSchema }) { node }: Target,
  ): Promise<Results> {
    return this.clusters.changeItem(call, 'resources', resource, { op: 'move-resource', resource, node });
  }

  @Post('resources/:id/relocate')
  @Writes('Move a resource by stopping it and starting it again')
  relocate(
    @Call() call: ClusterCall,
    @Param('id') resource: string,
    @Body({ schema: targetSchema }) { node }: Target,
  ): Promise<Results> {
    return this.clusters.changeItem(call, 'resources', resource, {
      op: 'move-resource',
      resource,
      node,
      relocate: true,
    });
  }
}
