import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ClusterStorageModule } from '../clusters';
import { ClustersModule } from '../clusters/clusters.module';
import { ProxmoxApi } from './proxmox-api';
import { SpellingStore } from './spelling-store';
import { SpellingEntity } from './spelling.entity';

@Module({
  imports: [ClusterStorageModule, ClustersModule, TypeOrmModule.forFeature([SpellingEntity])],
  providers: [ProxmoxApi, SpellingStore],
})
export class ProxmoxApiModule {}
