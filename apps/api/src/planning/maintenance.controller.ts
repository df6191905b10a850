import { maintenanceSchema, rescueSchema, rollingUpdateSchema } from '@berth/planning';
import type { Maintenance, Rescue, RollingUpdate } from '@berth/planning';
import { Body, Get, Header, Post, Query, UseInterceptors } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProduces } from '@nestjs/swagger';
import { Call, ClusterCall, ClusterController, ClusterStore, Reads } from '../clusters';
import { Access } from '../http';
import { Planner } from './planner';
import {
  loadQuerySchema,
  loadQuestionSchema,
  maintenanceQuestionSchema,
  rescueQuestionSchema,
} from './planning.schemas';
import type { LoadQuestion, MaintenanceQuestion, RescueQuestion } from './planning.schemas';
import { Asker, ProgressInterceptor } from './progress';

@ClusterController('', 'Maintenance')
@UseInterceptors(ProgressInterceptor)
export class MaintenanceController {
  constructor(
    private readonly store: ClusterStore,
    private readonly planner: Planner,
  ) {}

  @Post('rescue')
  @Reads('Find the fewest moves or edits that end the trouble after an event', rescueSchema)
  async rescue(
    @Call() { name }: ClusterCall,
    @Body({ schema: rescueQuestionSchema }) question: RescueQuestion,
    @Asker() asker: Asker,
  ): Promise<Rescue> {
    const { simulation } = await this.store.read(name);
    return this.planner.ask('rescue', simulation, question, asker);
  }

  @Post('maintenance')
  @Reads("Plan one node's maintenance", maintenanceSchema)
  async maintenance(
    @Call() { name }: ClusterCall,
    @Body({ schema: maintenanceQuestionSchema }) question: MaintenanceQuestion,
    @Asker() asker: Asker,
  ): Promise<Maintenance> {
    const { simulation } = await this.store.read(name);
    return this.planner.ask('planMaintenance', simulation, question, asker);
  }

  @Post('rolling-update')
  @Reads('Plan the maintenance of every node in turn', rollingUpdateSchema)
  async rollingUpdate(
    @Call() { name }: ClusterCall,
    @Body({ schema: loadQuestionSchema }) question: LoadQuestion,
    @Asker() asker: Asker,
  ): Promise<RollingUpdate> {
    const { simulation } = await this.store.read(name);
    return this.planner.ask('planRollingUpdate', simulation, question, asker);
  }

  @Get('rolling-update/runbook')
  @Access('viewer')
  @ApiOperation({ summary: 'Write the rolling update as a Markdown runbook' })
  @ApiProduces('text/markdown')
  @ApiOkResponse({ description: 'The runbook.', type: String })
  @Header('content-type', 'text/markdown; charset=utf-8')
  async runbook(
    @Call() { name }: ClusterCall,
    @Query({ schema: loadQuerySchema }) question: LoadQuestion,
    @Asker() asker: Asker,
  ): Promise<string> {
    const { simulation } = await this.store.read(name);
    return (await this.planner.ask('planRollingUpdate', simulation, question, asker)).runbook;
  }
}
