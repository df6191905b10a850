import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ClusterStorageModule } from '../clusters';
import { QueueModule } from '../queue/job-queue';
import { ClusterConnectionController } from './cluster-connection.controller';
import { ConnectionEntity } from './connection.entity';
import { ConnectionsController } from './connections.controller';
import { Connections } from './connections.service';
import { FactsService } from './facts.service';
import { LiveReader } from './live-reader';
import { SyncService } from './sync.service';
import { PredictionEntity } from './predictions/prediction.entity';
import { Predictions } from './predictions/predictions.service';
import { SyncSchedule } from './sync-schedule';
import { LiveWrites } from './writes/live-writes';
import { WriteLog } from './writes/write-log';

@Module({
  imports: [
    ClusterStorageModule,
    QueueModule,
    TypeOrmModule.forFeature([ConnectionEntity, PredictionEntity]),
  ],
  controllers: [ConnectionsController, ClusterConnectionController],
  providers: [
    Connections,
    LiveReader,
    FactsService,
    SyncService,
    SyncSchedule,
    Predictions,
    LiveWrites,
    WriteLog,
  ],
  exports: [LiveWrites],
})
export class ConnectionsModule {}
