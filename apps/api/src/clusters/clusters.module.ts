import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ClusterWrites } from './cluster-writes';
import { ClusterDesk } from './routes/cluster-desk';
import { ChangesController } from './routes/changes.controller';
import { ClustersController } from './routes/clusters.controller';
import { FilesController } from './routes/files.controller';
import { GroupsController } from './routes/groups.controller';
import { NodesController } from './routes/nodes.controller';
import { OptionsController } from './routes/options.controller';
import { PcsController } from './routes/pcs.controller';
import { PlacementController } from './routes/placement.controller';
import { ResourcesController } from './routes/resources.controller';
import { RulesController } from './routes/rules.controller';
import { ClusterReader } from './storage/cluster-reader';
import { ClusterRows } from './storage/cluster-rows';
import { ClusterStore } from './storage/cluster-store';
import { ClusterEntity } from './storage/cluster.entity';
import { ITEM_ENTITIES, ItemSetEntity } from './storage/item.entities';
import { ItemSets } from './storage/item-sets';
import { ClusterWork } from './work/cluster-work';

const SERVICES = [ClusterStore, ClusterWrites, ClusterWork, ClusterDesk];

@Module({
  imports: [TypeOrmModule.forFeature([ClusterEntity, ItemSetEntity, ...Object.values(ITEM_ENTITIES)])],
  controllers: [
    ClustersController,
    ChangesController,
    RulesController,
    ResourcesController,
    PlacementController,
    NodesController,
    GroupsController,
    OptionsController,
    FilesController,
    PcsController,
  ],
  providers: [ClusterReader, ClusterRows, ItemSets, ...SERVICES],
  exports: SERVICES,
})
export class ClustersModule {}
