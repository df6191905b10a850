import { growthSchema, poolStandbySchema, standbySettingsSchema } from '@berth/planning';
import type { Growth, PoolStandby, StandbySettings } from '@berth/planning';
import { Body, Get, Post, Put, UseInterceptors } from '@nestjs/common';
import { z } from 'zod';
import { Call, ClusterCall, ClusterController, Reads, Stored, type StoredCluster } from '../../clusters';
import { Compute, type Json } from '../../compute';
import { Access, Answers, ProgressInterceptor } from '../../http';
import { Planner } from '../planner';
import {
  growthQuestionSchema,
  questionSchema,
  type GrowthQuestion,
  type Question,
} from '../planning.schemas';
import { PoolName } from './node-pools.controller';
import { PoolStore } from './pool-store';

const standbySchema = z.object({ items: z.array(poolStandbySchema) });
type Standby = { items: PoolStandby[] };

@ClusterController('', 'Standby')
export class StandbyController {
  constructor(
    private readonly pools: PoolStore,
    private readonly planner: Planner,
    private readonly compute: Compute,
  ) {}

  @Get('standby')
  @Reads("Give each pool's standby count and reserves", standbySchema)
  standby(@Stored() stored: StoredCluster): Promise<Json<Standby>> {
    return this.standbyOfDraft(stored, {});
  }

  @Post('standby')
  @Reads('Give the standby counts after a draft', standbySchema)
  async standbyOfDraft(
    @Stored() stored: StoredCluster,
    @Body({ schema: questionSchema.omit({ timeLimit: true }) }) { steps, now }: Question,
  ): Promise<Json<Standby>> {
    const { id } = stored;
    const [pools, settings] = await Promise.all([this.pools.list(id), this.pools.settings(id)]);
    return this.compute.json('standby', stored, { steps, now, pools, settings });
  }

  @Get('standby/settings')
  @Reads("Read the reserve for every node, and the cluster's zones", standbySettingsSchema)
  settings(@Stored() stored: StoredCluster): Promise<StandbySettings> {
    return this.pools.settings(stored.id);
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
    @Stored() stored: StoredCluster,
    @PoolName() poolName: string,
    @Body({ schema: growthQuestionSchema }) question: GrowthQuestion,
  ): Promise<Json<Growth>> {
    const { id } = stored;
    const [pool, settings] = await Promise.all([this.pools.get(id, poolName), this.pools.settings(id)]);
    return this.planner.ask('findGrowth', stored, { ...question, pool, settings });
  }
}
