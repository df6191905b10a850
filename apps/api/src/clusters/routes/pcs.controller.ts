import { pcsScriptSchema, stepsSchema, type PcsScript } from '@berth/model';
import { Body, Post } from '@nestjs/common';
import { z } from 'zod';
import type { Reply } from '../../http';
import { ClusterWork } from '../work/cluster-work';
import { Call, ClusterCall, ClusterController, Reads } from './cluster-call';
import { ClusterDesk } from './cluster-desk';

const pcsRequestSchema = z.strictObject({ steps: stepsSchema });

@ClusterController('', 'Files')
export class PcsController {
  constructor(
    private readonly desk: ClusterDesk,
    private readonly work: ClusterWork,
  ) {}

  @Post('pcs')
  @Reads('Give the pcs commands that make a draft on a Pacemaker cluster', pcsScriptSchema)
  async commands(
    @Call() call: ClusterCall,
    @Body({ schema: pcsRequestSchema }) { steps }: z.infer<typeof pcsRequestSchema>,
  ): Promise<Reply<PcsScript>> {
    const { simulation } = await this.desk.read(call);
    return this.work.reply('pcs', simulation, steps);
  }
}
