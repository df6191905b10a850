import {
  alreadyExists,
  groupSchema,
  groupsMigrationSchema,
  itemsOf,
  type Group,
  type GroupsMigration,
  type Results,
} from '@berth/model';
import { Body, Delete, Get, Param, Post, Put, Query } from '@nestjs/common';
import type { Reply } from '../../http';
import { ClusterWork } from '../work/cluster-work';
import { Call, ClusterCall, ClusterController, Reads, Writes } from './cluster-call';
import { ClusterDesk, findItem, requireSameId } from './cluster-desk';
import { pageOf, pageQuerySchema, pageSchema, type Page, type PageQuery } from './paging';

@ClusterController('', 'Legacy groups')
export class GroupsController {
  constructor(
    private readonly desk: ClusterDesk,
    private readonly work: ClusterWork,
  ) {}

  @Get('groups')
  @Reads('List the groups', pageSchema(groupSchema))
  async list(
    @Call() call: ClusterCall,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<Group>> {
    const { cluster } = (await this.desk.read(call)).simulation;
    return pageOf(itemsOf(cluster, 'groups'), query, ({ id, comment }) => [id, comment]);
  }

  @Post('groups')
  @Writes('Add a group', 201)
  add(@Call() call: ClusterCall, @Body({ schema: groupSchema }) group: Group): Promise<Results> {
    return this.desk.change(call, (cluster) => {
      if (findItem(cluster, 'groups', group.id)) throw alreadyExists('group', group.id);
      return { op: 'put-group', group };
    });
  }

  @Get('groups/:id')
  @Reads('Read a group', groupSchema)
  get(@Call() call: ClusterCall, @Param('id') id: string): Promise<Group> {
    return this.desk.item(call, 'groups', id);
  }

  @Put('groups/:id')
  @Writes('Create or replace a group')
  put(
    @Call() call: ClusterCall,
    @Param('id') id: string,
    @Body({ schema: groupSchema }) group: Group,
  ): Promise<Results> {
    requireSameId(id, group.id);
    return this.desk.change(call, () => ({ op: 'put-group', group }));
  }

  @Delete('groups/:id')
  @Writes('Delete a group that has no members')
  remove(@Call() call: ClusterCall, @Param('id') id: string): Promise<Results> {
    return this.desk.changeItem(call, 'groups', id, { op: 'delete-group', id });
  }

  @Get('groups-migration')
  @Reads('Show the rule that each group would become', groupsMigrationSchema)
  async migration(@Call() call: ClusterCall): Promise<Reply<GroupsMigration>> {
    const { revision, simulation } = await this.desk.read(call);
    return this.work.reply('groupsMigration', simulation, undefined, { revision });
  }

  @Post('groups-migration')
  @Writes('Turn the groups into location rules')
  migrate(@Call() call: ClusterCall): Promise<Results> {
    return this.desk.change(call, () => ({ op: 'migrate-groups' }));
  }
}
