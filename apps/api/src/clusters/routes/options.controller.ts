import { optionSettingsSchema, optionsSchema, type ChangeOf, type Options, type Results } from '@berth/model';
import { Body, Get, Patch } from '@nestjs/common';
import { ClustersService } from '../clusters.service';
import type { StoredCluster } from '../storage/stored-cluster';
import { Call, ClusterCall, ClusterController, Reads, Stored, Writes } from './cluster-call';

@ClusterController('options', 'Options')
export class OptionsController {
  constructor(private readonly clusters: ClustersService) {}

  @Get()
  @Reads("Read the cluster's options", optionsSchema)
  get(@Stored() stored: StoredCluster): Options {
    return stored.cluster.options;
  }

  @Patch()
  @Writes('Change some options')
  update(
    @Call() call: ClusterCall,
    @Body({ schema: optionSettingsSchema }) options: ChangeOf<'set-options'>['options'],
  ): Promise<Results> {
    return this.clusters.change(call, () => ({ op: 'set-options', options }));
  }
}
