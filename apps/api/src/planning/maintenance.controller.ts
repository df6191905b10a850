import { maintenanceSchema, rescueSchema, rollingUpdateSchema } from '@berth/planning';
import type { Maintenance, Rescue, RollingUpdate } from '@berth/planning';
import { Body, Get, Header, Post, Query, UseInterceptors } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProduces } from '@nestjs/swagger';
import { ClusterController, Reads, Stored, type StoredCluster } from '../clusters';
import { Compute, type Json } from '../compute';
import { Access, ProgressInterceptor } from '../http';
import { limitsOf, Planner } from './planner';
import {
  loadQuerySchema,
  loadQuestionSchema,
  maintenanceQuestionSchema,
  rescueQuestionSchema,
} from './planning.schemas';
import type { LoadQuestion, MaintenanceQuestion, RescueQuestion } from './planning.schemas';

@ClusterController('', 'Maintenance')
@UseInterceptors(ProgressInterceptor)
export class MaintenanceController {
  constructor(
    private readonly planner: Planner,
    private readonly compute: Compute,
  ) {}

  @Post('rescue')
  @Reads('Find the fewest moves or edits that end the trouble after an event', rescueSchema)
  rescue(
    @Stored() stored: StoredCluster,
    @Body({ schema: rescueQuestionSchema }) question: RescueQuestion,
  ): Promise<Json<Rescue>> {
    return this.planner.ask('rescue', stored, question);
  }

  @Post('maintenance')
  @Reads("Plan one node's maintenance", maintenanceSchema)
  maintenance(
    @Stored() stored: StoredCluster,
    @Body({ schema: maintenanceQuestionSchema }) question: MaintenanceQuestion,
  ): Promise<Json<Maintenance>> {
    return this.planner.ask('planMaintenance', stored, question);
  }

  @Post('rolling-update')
  @Reads('Plan the maintenance of every node in turn', rollingUpdateSchema)
  rollingUpdate(
    @Stored() stored: StoredCluster,
    @Body({ schema: loadQuestionSchema }) question: LoadQuestion,
  ): Promise<Json<RollingUpdate>> {
    return this.planner.ask('planRollingUpdate', stored, question);
  }

  @Get('rolling-update/runbook')
  @Access('viewer')
  @ApiOperation({ summary: 'Write the rolling update as a Markdown runbook' })
  @ApiProduces('text/markdown')
  @ApiOkResponse({ description: 'The runbook.', type: String })
  @Header('content-type', 'text/markdown; charset=utf-8')
  async runbook(
    @Stored() stored: StoredCluster,
    @Query({ schema: loadQuerySchema }) question: LoadQuestion,
  ): Promise<string> {
    return (await this.compute.run('planRollingUpdate', stored, question, limitsOf(question))).runbook;
  }
}
