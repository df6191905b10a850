import {
  capacitySchema,
  failureSchema,
  impactSchema,
  resilienceSchema,
  resilienceVerdictSchema,
  safeguardsSchema,
} from '@berth/planning';
import type { Capacity, Failure, Impact, Resilience, ResilienceVerdict, Safeguards } from '@berth/planning';
import { Body, Get, Post, Query, UseInterceptors } from '@nestjs/common';
import { ClusterController, Reads, Stored, type StoredCluster } from '../clusters';
import type { Json } from '../compute';
import { ProgressInterceptor } from '../http';
import { Planner } from './planner';
import {
  capacityQuestionSchema,
  failureQuestionSchema,
  impactQuestionSchema,
  safeguardsQuestionSchema,
  sweepQuerySchema,
  sweepQuestionSchema,
} from './planning.schemas';
import type {
  CapacityQuestion,
  FailureQuestion,
  ImpactQuestion,
  SafeguardsQuestion,
  SweepQuestion,
} from './planning.schemas';

@ClusterController('resilience', 'Resilience')
@UseInterceptors(ProgressInterceptor)
export class ResilienceController {
  constructor(private readonly planner: Planner) {}

  @Get()
  @Reads('Try every failure of one or more nodes, racks or sites', resilienceSchema)
  sweep(
    @Stored() stored: StoredCluster,
    @Query({ schema: sweepQuerySchema }) question: SweepQuestion,
  ): Promise<Json<Resilience>> {
    return this.planner.ask('sweep', stored, question);
  }

  @Post()
  @Reads('Try every failure on a draft', resilienceSchema)
  sweepDraft(
    @Stored() stored: StoredCluster,
    @Body({ schema: sweepQuestionSchema }) question: SweepQuestion,
  ): Promise<Json<Resilience>> {
    return this.planner.ask('sweep', stored, question);
  }

  @Get('verdict')
  @Reads('Say whether every resource survives any one failure', resilienceVerdictSchema)
  async verdict(@Stored() stored: StoredCluster): Promise<ResilienceVerdict> {
    return (await this.planner.baseline(stored)).verdict;
  }

  @Post('impact')
  @Reads('Say whether a draft makes the cluster less resilient', impactSchema)
  async impact(
    @Stored() stored: StoredCluster,
    @Body({ schema: impactQuestionSchema }) question: ImpactQuestion,
  ): Promise<Json<Impact>> {
    return this.planner.ask('impact', stored, { ...question, baseline: await this.planner.baseline(stored) });
  }

  @Post('failure')
  @Reads('Show all that follows from one failure', failureSchema)
  failure(
    @Stored() stored: StoredCluster,
    @Body({ schema: failureQuestionSchema }) question: FailureQuestion,
  ): Promise<Json<Failure>> {
    return this.planner.ask('inspectFailure', stored, question);
  }

  @Post('capacity')
  @Reads('Find the fewest nodes to add, and the moves onto them', capacitySchema)
  capacity(
    @Stored() stored: StoredCluster,
    @Body({ schema: capacityQuestionSchema }) question: CapacityQuestion,
  ): Promise<Json<Capacity>> {
    return this.planner.ask('planCapacity', stored, question);
  }

  @Post('safeguards')
  @Reads('Suggest changes after which a failure strands less', safeguardsSchema)
  safeguards(
    @Stored() stored: StoredCluster,
    @Body({ schema: safeguardsQuestionSchema }) question: SafeguardsQuestion,
  ): Promise<Json<Safeguards>> {
    return this.planner.ask('safeguards', stored, question);
  }
}
