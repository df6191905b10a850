import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ClusterStorageModule } from '../clusters';
import { PlanningModule } from '../planning/planning.module';
import { ClusterLabelsEntity } from './cluster-labels.entity';
import { FleetController, LabelsController } from './fleet.controller';
import { FleetService } from './fleet.service';

@Module({
  imports: [ClusterStorageModule, PlanningModule, TypeOrmModule.forFeature([ClusterLabelsEntity])],
  controllers: [FleetController, LabelsController],
  providers: [FleetService],
})
export class FleetModule {}
