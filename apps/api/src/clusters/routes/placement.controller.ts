import {
  explanationSchema,
  moveOptionSchema,
  nameSchema,
  placementSchema,
  type Explained,
  type Explanation,
  type MoveOption,
  type Placement,
  type Resource,
  type Results,
} from '@berth/model';
import { Body, Get, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { ClusterWork } from '../work/cluster-work';
import { Call, ClusterCall, ClusterController, Reads, Writes } from './cluster-call';
import { ClusterDesk, requireItem } from './cluster-desk';
import { pageSchema, type Page } from './paging';
import { findResources, resourceQuerySchema, type ResourceQuery } from './resource-list';

const targetSchema = z.strictObject({ node: nameSchema });
type Target = z.infer<typeof targetSchema>;

@ClusterController('', 'Scores and moves')
export class PlacementController {
  constructor(
    private readonly desk: ClusterDesk,
    private readonly work: ClusterWork,
  ) {}

  @Get('placement')
  @Reads('Say where each resource is', placementSchema)
  async placement(@Call() call: ClusterCall): Promise<Placement> {
    return (await this.desk.read(call)).simulation.placement();
  }

  @Get('scores')
  @Reads("Give every node's verdict, for a page of resources", pageSchema(explanationSchema))
  async matrix(
    @Call() call: ClusterCall,
    @Query({ schema: resourceQuerySchema }) query: ResourceQuery,
  ): Promise<Page<Explanation>> {
    const { simulation } = await this.desk.read(call);
    const placement = simulation.placement();
    const all: Resource[] = simulation.cluster.resources;
    const { items, total } = findResources(
      simulation,
      query,
      all.filter(({ id }) => Object.hasOwn(placement, id)),
    );
    const resources = items.map(({ id }) => id);
    const { explanations } = await this.work.ask('explain', simulation, { resources });
    return { items: resources.map((id) => explanations[id]!), total };
  }

  @Get('resources/:id/scores')
  @Reads("Give every node's verdict on a resource", explanationSchema)
  async scores(@Call() call: ClusterCall, @Param('id') id: string): Promise<Explanation> {
    return (await this.explainOne(call, id, false)).explanations[id]!;
  }

  @Get('resources/:id/motion')
  @Reads(
    'Say for every node whether a resource can move there',
    z.object({ items: z.array(moveOptionSchema) }),
  )
  async motion(@Call() call: ClusterCall, @Param('id') id: string): Promise<{ items: MoveOption[] }> {
    return { items: (await this.explainOne(call, id, true)).motion![id]! };
  }

  @Post('resources/:id/migrate')
  @Writes('Move a resource, live where it can')
  migrate(
    @Call() call: ClusterCall,
    @Param('id') resource: string,
    @Body({ schema: targetSchema }) { node }: Target,
  ): Promise<Results> {
    return this.desk.changeItem(call, 'resources', resource, { op: 'move-resource', resource, node });
  }

  @Post('resources/:id/relocate')
  @Writes('Move a resource by stopping it and starting it again')
  relocate(
    @Call() call: ClusterCall,
    @Param('id') resource: string,
    @Body({ schema: targetSchema }) { node }: Target,
  ): Promise<Results> {
    return this.desk.changeItem(call, 'resources', resource, {
      op: 'move-resource',
      resource,
      node,
      relocate: true,
    });
  }

  private async explainOne(
    call: ClusterCall,
    id: string,
    motion: boolean,
  ): Promise<Omit<Explained, 'revision'>> {
    const { simulation } = await this.desk.read(call);
    requireItem(simulation.cluster, 'resources', id);
    return this.work.ask('explain', simulation, { resources: [id], motion });
  }
}
