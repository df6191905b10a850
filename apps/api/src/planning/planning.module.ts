import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ClusterStorageModule } from '../clusters';
import { AdviceController } from './advice.controller';
import { MaintenanceController } from './maintenance.controller';
import { Planner } from './planner';
import { NodePoolsController } from './pools/node-pools.controller';
import { PoolStore } from './pools/pool-store';
import { NodePoolEntity, StandbySettingsEntity } from './pools/pool.entities';
import { StandbyController } from './pools/standby.controller';
import { ResilienceController } from './resilience.controller';

@Module({
  imports: [ClusterStorageModule, TypeOrmModule.forFeature([NodePoolEntity, StandbySettingsEntity])],
  controllers: [
    ResilienceController,
    MaintenanceController,
    AdviceController,
    NodePoolsController,
    StandbyController,
  ],
  providers: [Planner, PoolStore],
  exports: [Planner],
})
export class PlanningModule {}
