import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ClusterReader } from './cluster-reader';
import { ClusterRows } from './cluster-rows';
import { ClusterStore } from './cluster-store';
import { ClusterEntity } from './cluster.entity';
import { ItemSets } from './item-sets';
import { ITEM_ENTITIES, ItemSetEntity } from './item.entities';

@Module({
  imports: [TypeOrmModule.forFeature([ClusterEntity, ItemSetEntity, ...Object.values(ITEM_ENTITIES)])],
  providers: [ClusterReader, ClusterRows, ItemSets, ClusterStore],
  exports: [ClusterStore],
})
export class ClusterStorageModule {}
