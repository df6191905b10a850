import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ClusterStorageModule } from '../clusters';
import { History } from './history';
import { HistoryController } from './history.controller';
import { HistoryEntity } from './history.entity';

@Module({
  imports: [ClusterStorageModule, TypeOrmModule.forFeature([HistoryEntity])],
  controllers: [HistoryController],
  providers: [History],
  exports: [History],
})
export class HistoryModule {}
