import { Module } from '@nestjs/common';
import { ConnectionsModule } from '../connections/connections.module';
import { HistoryModule } from '../history/history.module';
import { ClustersService } from './clusters.service';
import { ChangesController } from './routes/changes.controller';
import { ClustersController } from './routes/clusters.controller';
import { FilesController } from './routes/files.controller';
import { GroupsController } from './routes/groups.controller';
import { NodesController } from './routes/nodes.controller';
import { OptionsController } from './routes/options.controller';
import { PlacementController } from './routes/placement.controller';
import { ResourcesController } from './routes/resources.controller';
import { RulesController } from './routes/rules.controller';
import { TimelineController } from './routes/timeline.controller';
import { ClusterStorageModule } from './storage/cluster-storage.module';

@Module({
  imports: [ClusterStorageModule, ConnectionsModule, HistoryModule],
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
    TimelineController,
  ],
  providers: [ClustersService],
})
export class ClustersModule {}
