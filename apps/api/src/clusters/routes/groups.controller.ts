import {
  alreadyExists,
  draftRequestSchema,
  groupSchema,
  groupsMigrationSchema,
  itemsOf,
  type DraftRequest,
  type Group,
  type GroupsMigration,
  type Results,
} from '@berth/model';
import { Body, Delete, Get, Param, Post, Put, Query } from '@nestjs/common';
import { Compute, type Json } from '../../compute';
import { ClustersService } from '../clusters.service';
import { findItem, requireItem, requireSameId } from '../items';
import type { StoredCluster } from '../storage/stored-cluster';
import { Call, ClusterCall, ClusterController, Reads, Stored, Writes } from './cluster-call';
import { pageOf, pageQuerySchema, pageSchema, type Page, type PageQuery } from './paging';

@ClusterController('', 'Legacy groups')
export class GroupsController {
  constructor(
    private readonly clusters: ClustersService,
    private readonly compute: Compute,
  ) {}

  @Get('groups')
  @Reads('List the groups', pageSchema(groupSchema))
  list(@Stored() stored: StoredCluster, @Query({ schema: pageQuerySchema }) query: PageQuery): Page<Group> {
    return pageOf(itemsOf(stored.cluster, 'groups'), query, ({ id, comment }) => [id, comment]);
  }

  @Post('groups')
  @Writes('Add a group', 201)
  add(@Call() call: ClusterCall, @Body({ schema: groupSchema }) group: Group): Promise<Results> {
    return this.clusters.change(call, (cluster) => {
      if (findItem(cluster, 'groups', group.id)) throw alreadyExists('group', group.id);
      return { op: 'put-group', group };
    });
  }

  @Get('groups/:id')
  @Reads('Read a group', groupSchema)
  get(@Stored() stored: StoredCluster, @Param('id') id: string): Group {
    return requireItem(stored.cluster, 'groups', id);
  }

  @Put('groups/:id')
  @Writes('Create or replace a group')
  put(
    @Call() call: ClusterCall,
    @Param('id') id: string,
    @Body({ schema: groupSchema }) group: Group,
  ): Promise<Results> {
    requireSameId(id, group.id);
    return this.clusters.change(call, () => ({ op: 'put-group', group }));
  }

  @Delete('groups/:id')
  @Writes('Delete a group that has no members')
  remove(@Call() call: ClusterCall, @Param('id') id: string): Promise<Results> {
    return this.clusters.changeItem(call, 'groups', id, { op: 'delete-group', id });
  }

  @Get('groups-migration')
  @Reads('Show the rule that each group would become', groupsMigrationSchema)
  migration(@Stored() stored: StoredCluster): Promise<Json<GroupsMigration>> {
    return this.compute.json('groupsMigration', stored, {});
  }

  @Post('groups-migration/preview')
  @Reads('Show the rule that each group would become after a draft', groupsMigrationSchema)
  migrationOfDraft(
    @Stored() stored: StoredCluster,
    @Body({ schema: draftRequestSchema }) draft: DraftRequest,
  ): Promise<Json<GroupsMigration>> {
    return this.compute.json('groupsMigration', stored, draft);
  }

  @Post('groups-migration')
  @Writes('Turn the groups into location rules')
  migrate(@Call() call: ClusterCall): Promise<Results> {
    return this.clusters.change(call, () => ({ op: 'migrate-groups' }));
  }
}
