import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ClustersModule } from '../clusters';
import { ProxmoxApi } from './proxmox-api';
import { SpellingStore } from './spelling-store';
import { SpellingEntity } from './spelling.entity';

@Module({
  imports: [ClustersModule, TypeOrmModule.forFeature([SpellingEntity])],
  providers: [ProxmoxApi, SpellingStore],
})
export class ProxmoxApiModule {}
