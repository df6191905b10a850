import {
  guestSchema,
  itemsOf,
  newResourceSchema,
  resourceSchema,
  resourceSettingsSchema,
  type ChangeOf,
  type Guest,
  type Resource,
  type Results,
} from '@berth/model';
import { Body, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Compute, type Json } from '../../compute';
import { ClustersService } from '../clusters.service';
import { requireItem } from '../items';
import type { StoredCluster } from '../storage/stored-cluster';
import { Call, ClusterCall, ClusterController, Reads, Stored, Writes } from './cluster-call';
import { fits, pageOf, pageQuerySchema, pageSchema, type Page } from './paging';
import { resourceQuerySchema, type ResourceQuery } from './queries';

const guestQuerySchema = pageQuerySchema.extend({ node: z.string().optional() });

@ClusterController('', 'Resources')
export class ResourcesController {
  constructor(
    private readonly clusters: ClustersService,
    private readonly compute: Compute,
  ) {}

  @Get('resources')
  @Reads('List the resources', pageSchema(resourceSchema))
  list(
    @Stored() stored: StoredCluster,
    @Query({ schema: resourceQuerySchema }) query: ResourceQuery,
  ): Promise<Json<Page<Resource>>> {
    return this.compute.json('resources', stored, query);
  }

  @Post('resources')
  @Writes('Add a resource', 201)
  add(
    @Call() call: ClusterCall,
    @Body({ schema: newResourceSchema }) resource: ChangeOf<'add-resource'>['resource'],
  ): Promise<Results> {
    return this.clusters.change(call, () => ({ op: 'add-resource', resource }));
  }

  @Get('resources/:id')
  @Reads('Read a resource', resourceSchema)
  get(@Stored() stored: StoredCluster, @Param('id') id: string): Resource {
    return requireItem(stored.cluster, 'resources', id);
  }

  @Patch('resources/:id')
  @Writes("Change a resource's state or settings")
  update(
    @Call() call: ClusterCall,
    @Param('id') resource: string,
    @Body({ schema: resourceSettingsSchema }) settings: ChangeOf<'set-resource'>['settings'],
  ): Promise<Results> {
    return this.clusters.changeItem(call, 'resources', resource, { op: 'set-resource', resource, settings });
  }

  @Delete('resources/:id')
  @Writes('Take a resource out of HA, and out of its rules')
  remove(@Call() call: ClusterCall, @Param('id') resource: string): Promise<Results> {
    return this.clusters.changeItem(call, 'resources', resource, { op: 'delete-resource', resource });
  }

  @Get('guests')
  @Reads('List the guests that HA does not manage', pageSchema(guestSchema))
  guests(
    @Stored() stored: StoredCluster,
    @Query({ schema: guestQuerySchema }) query: z.infer<typeof guestQuerySchema>,
  ): Page<Guest> {
    const guests = itemsOf(stored.cluster, 'guests');
    return pageOf(
      guests.filter(({ node }) => fits(query.node, node)),
      query,
      ({ id, name }) => [id, name],
    );
  }

  @Delete('guests/:id')
  @Writes('Forget a guest that HA does not manage')
  removeGuest(@Call() call: ClusterCall, @Param('id') id: string): Promise<Results> {
    return this.clusters.changeItem(call, 'guests', id, { op: 'delete-guest', id });
  }
}
