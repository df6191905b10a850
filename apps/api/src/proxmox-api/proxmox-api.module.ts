import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ClusterStorageModule } from '../clusters';
import { ProxmoxApi } from './proxmox-api';
import { SpellingEntity } from './spelling.entity';

@Module({
  imports: [ClusterStorageModule, TypeOrmModule.forFeature([SpellingEntity])],
  providers: [ProxmoxApi],
})
export class ProxmoxApiModule {}
