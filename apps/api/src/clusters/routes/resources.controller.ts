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
import { Call, ClusterCall, ClusterController, Reads, Writes } from './cluster-call';
import { ClusterDesk } from './cluster-desk';
import { fits, pageOf, pageQuerySchema, pageSchema, type Page } from './paging';
import { findResources, resourceQuerySchema, type ResourceQuery } from './resource-list';

const guestQuerySchema = pageQuerySchema.extend({ node: z.string().optional() });

@ClusterController('', 'Resources')
export class ResourcesController {
  constructor(private readonly desk: ClusterDesk) {}

  @Get('resources')
  @Reads('List the resources', pageSchema(resourceSchema))
  async list(
    @Call() call: ClusterCall,
    @Query({ schema: resourceQuerySchema }) query: ResourceQuery,
  ): Promise<Page<Resource>> {
    return findResources((await this.desk.read(call)).simulation, query);
  }

  @Post('resources')
  @Writes('Add a resource', 201)
  add(
    @Call() call: ClusterCall,
    @Body({ schema: newResourceSchema }) resource: ChangeOf<'add-resource'>['resource'],
  ): Promise<Results> {
    return this.desk.change(call, () => ({ op: 'add-resource', resource }));
  }

  @Get('resources/:id')
  @Reads('Read a resource', resourceSchema)
  get(@Call() call: ClusterCall, @Param('id') id: string): Promise<Resource> {
    return this.desk.item(call, 'resources', id);
  }

  @Patch('resources/:id')
  @Writes("Change a resource's state or settings")
  update(
    @Call() call: ClusterCall,
    @Param('id') resource: string,
    @Body({ schema: resourceSettingsSchema }) settings: ChangeOf<'set-resource'>['settings'],
  ): Promise<Results> {
    return this.desk.changeItem(call, 'resources', resource, { op: 'set-resource', resource, settings });
  }

  @Delete('resources/:id')
  @Writes('Take a resource out of HA, and out of its rules')
  remove(@Call() call: ClusterCall, @Param('id') resource: string): Promise<Results> {
    return this.desk.changeItem(call, 'resources', resource, { op: 'delete-resource', resource });
  }

  @Get('guests')
  @Reads('List the guests that HA does not manage', pageSchema(guestSchema))
  async guests(
    @Call() call: ClusterCall,
    @Query({ schema: guestQuerySchema }) query: z.infer<typeof guestQuerySchema>,
  ): Promise<Page<Guest>> {
    const guests = itemsOf((await this.desk.read(call)).simulation.cluster, 'guests');
    return pageOf(
      guests.filter(({ node }) => fits(query.node, node)),
      query,
      ({ id, name }) => [id, name],
    );
  }

  @Delete('guests/:id')
  @Writes('Forget a guest that HA does not manage')
  removeGuest(@Call() call: ClusterCall, @Param('id') id: string): Promise<Results> {
    return this.desk.changeItem(call, 'guests', id, { op: 'delete-guest', id });
  }
}
