import { pcsCommands } from '@berth/formats';
import { pcsScriptSchema, Refusal, stepsSchema, type PcsScript } from '@berth/model';
import { Body, Post } from '@nestjs/common';
import { z } from 'zod';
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
  ): Promise<PcsScript> {
    const { simulation } = await this.desk.read(call);
    const before = simulation.cluster;
    const after = (await this.work.play(simulation, { steps })).end.cluster;
    if (before.manager !== 'pacemaker' || after.manager !== 'pacemaker') {
      throw new Refusal('wrong-manager', 'pcs is for Pacemaker clusters only.');
    }
    return pcsCommands(
      before,
      after,
      steps.flatMap(({ changes }) => changes),
    );
  }
}
