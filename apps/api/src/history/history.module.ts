import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ClustersModule } from '../clusters';
import { History } from './history';
import { HistoryController } from './history.controller';
import { HistoryEntity } from './history.entity';
import { Recorder } from './recorder';
import { UndoDrafts } from './undo/undo-drafts';

@Module({
  imports: [ClustersModule, TypeOrmModule.forFeature([HistoryEntity])],
  controllers: [HistoryController],
  providers: [History, Recorder, UndoDrafts],
})
export class HistoryModule {}
