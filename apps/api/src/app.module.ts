import { Module, type DynamicModule } from '@nestjs/common';
import { AccessModule } from './access/access.module';
import { ChoresModule } from './chores/chores.module';
import { ClustersModule } from './clusters/clusters.module';
import { ComputeModule } from './compute/compute.module';
import type { Config } from './config/config';
import { ConfigModule } from './config/config.module';
import { ConnectionsModule } from './connections/connections.module';
import type { DatabaseServer } from './database/database-server';
import { DatabaseModule } from './database/database.module';
import { EventsModule } from './events/events.module';
import { FleetModule } from './fleet/fleet.module';
import { HistoryModule } from './history/history.module';
import { NotificationsModule } from './notifications/notifications.module';
import { OperationsModule } from './operations/operations.module';
import { PlanningModule } from './planning/planning.module';
import { ProxmoxApiModule } from './proxmox-api/proxmox-api.module';
import { SecretsModule } from './secrets/secrets.module';

const FEATURES = [
  ClustersModule,
  HistoryModule,
  PlanningModule,
  FleetModule,
  ConnectionsModule,
  ProxmoxApiModule,
  NotificationsModule,
  AccessModule,
  EventsModule,
  ChoresModule,
  OperationsModule,
  SecretsModule,
  ComputeModule,
];

@Module({})
export class AppModule {
  static forRoot(config: Config, database: DatabaseServer): DynamicModule {
    const imports = [ConfigModule.forRoot(config), DatabaseModule.forRoot(database), ...FEATURES];
    return { module: AppModule, imports };
  }
}
