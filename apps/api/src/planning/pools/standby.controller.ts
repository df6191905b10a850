import { growthSchema, poolStandbySchema, standbyOf, standbySettingsSchema } from '@berth/planning';
import type { Growth, PoolStandby, StandbySettings } from '@berth/planning';
import { Body, Get, Post, Put, UseInterceptors } from '@nestjs/common';
import { z } from 'zod';
import { Call, ClusterCall, ClusterController, ClusterStore, ClusterWork, Reads } from '../../clusters';
import { Access, Answers } from '../../http';
import { Planner } from '../planner';
import {
  growthQuestionSchema,
  questionSchema,
  type GrowthQuestion,
  type Question,
} from '../planning.schemas';
import { Asker, ProgressInterceptor } from '../progress';
import { PoolName } from './node-pools.controller';
import { PoolStore } from './pool-store';

const standbySchema = z.object({ items: z.array(poolStandbySchema) });
type Standby = { items: PoolStandby[] };

@ClusterController('', 'Standby')
export class StandbyController {
  constructor(
    private readonly store: ClusterStore,
    private readonly pools: PoolStore,
    private readonly planner: Planner,
    private readonly work: ClusterWork,
  ) {}

  @Get('standby')
  @Reads("Give each pool's standby count and reserves", standbySchema)
  standby(@Call() call: ClusterCall): Promise<Standby> {
    return this.standbyOfDraft(call, {});
  }

  @Post('standby')
  @Reads('Give the standby counts after a draft', standbySchema)
  async standbyOfDraft(
    @Call() { name }: ClusterCall,
    @Body({ schema: questionSchema.omit({ timeLimit: true }) }) { steps, now }: Question,
  ): Promise<Standby> {
    const { id, simulation } = await this.store.read(name);
    const [pools, settings] = await Promise.all([this.pools.list(id), this.pools.settings(id)]);
    const drafted = steps && (await this.work.play(simulation, { steps, now })).end;
    return { items: standbyOf(drafted ?? simulation, pools, settings) };
  }

  @Get('standby/settings')
  @Reads("Read the reserve for every node, and the cluster's zones", standbySettingsSchema)
  async settings(@Call() { name }: ClusterCall): Promise<StandbySettings> {
    return this.pools.settings((await this.store.read(name)).id);
  }

  @Put('standby/settings')
  @Access('operator')
  @Answers("Set the reserve for every node, and the cluster's zones", standbySettingsSchema)
  async putSettings(
    @Call() call: ClusterCall,
    @Body({ schema: standbySettingsSchema }) settings: StandbySettings,
  ): Promise<StandbySettings> {
    await this.pools.putSettings(call, settings);
    return settings;
  }

  @Post('node-pools/:pool/growth')
  @Reads('Find the fewest nodes to add to a pool', growthSchema)
  @UseInterceptors(ProgressInterceptor)
  async growth(
    @Call() { name }: ClusterCall,
    @PoolName() poolName: string,
    @Body({ schema: growthQuestionSchema }) question: GrowthQuestion,
    @Asker() asker: Asker,
  ): Promise<Growth> {
    const { id, simulation } = await this.store.read(name);
    const [pool, settings] = await Promise.all([this.pools.get(id, poolName), this.pools.settings(id)]);
    return this.planner.ask('findGrowth', simulation, { ...question, pool, settings }, asker);
  }
}
