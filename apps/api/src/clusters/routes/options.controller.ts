import { optionSettingsSchema, optionsSchema, type ChangeOf, type Options, type Results } from '@berth/model';
import { Body, Get, Patch } from '@nestjs/common';
import { Call, ClusterCall, ClusterController, Reads, Writes } from './cluster-call';
import { ClusterDesk } from './cluster-desk';

@ClusterController('options', 'Options')
export class OptionsController {
  constructor(private readonly desk: ClusterDesk) {}

  @Get()
  @Reads("Read the cluster's options", optionsSchema)
  async get(@Call() call: ClusterCall): Promise<Options> {
    return (await this.desk.read(call)).simulation.cluster.options;
  }

  @Patch()
  @Writes('Change some options')
  update(
    @Call() call: ClusterCall,
    @Body({ schema: optionSettingsSchema }) options: ChangeOf<'set-options'>['options'],
  ): Promise<Results> {
    return this.desk.change(call, () => ({ op: 'set-options', options }));
  }
}
