import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ClusterStorageModule } from '../clusters';
import { PlanningModule } from '../planning/planning.module';
import { QueueModule } from '../queue/job-queue';
import { Deliveries } from './deliveries.service';
import { ClusterWatchEntity, NotificationEntity } from './notification.entities';
import { NotificationsController } from './notifications.controller';
import { Notifications } from './notifications.service';
import { Watcher } from './watcher.service';

@Module({
  imports: [
    ClusterStorageModule,
    PlanningModule,
    QueueModule,
    TypeOrmModule.forFeature([NotificationEntity, ClusterWatchEntity]),
  ],
  controllers: [NotificationsController],
  providers: [Notifications, Watcher, Deliveries],
})
export class NotificationsModule {}
