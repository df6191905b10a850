import {
  compareResilience,
  failureSchema,
  impactSchema,
  resilienceSchema,
  resilienceVerdictSchema,
  safeguardsSchema,
} from '@berth/planning';
import type { Failure, Impact, Resilience, ResilienceVerdict, Safeguards } from '@berth/planning';
import { Body, Get, Post, Query, UseInterceptors } from '@nestjs/common';
import { Call, ClusterCall, ClusterController, ClusterStore, Reads } from '../clusters';
import { Baselines } from './baselines';
import { Planner } from './planner';
import {
  failureQuestionSchema,
  impactQuestionSchema,
  sweepQuerySchema,
  sweepQuestionSchema,
} from './planning.schemas';
import type { FailureQuestion, ImpactQuestion, SweepQuestion } from './planning.schemas';
import { Asker, ProgressInterceptor } from './progress';

@ClusterController('resilience', 'Resilience')
@UseInterceptors(ProgressInterceptor)
export class ResilienceController {
  constructor(
    private readonly store: ClusterStore,
    private readonly planner: Planner,
    private readonly baselines: Baselines,
  ) {}

  @Get()
  @Reads('Try every failure of one or more nodes, racks or sites', resilienceSchema)
  async sweep(
    @Call() { name }: ClusterCall,
    @Query({ schema: sweepQuerySchema }) question: SweepQuestion,
    @Asker() asker: Asker,
  ): Promise<Resilience> {
    const { simulation } = await this.store.read(name);
    return this.planner.sweep(simulation, question, asker);
  }

  @Post()
  @Reads('Try every failure on a draft', resilienceSchema)
  async sweepDraft(
    @Call() { name }: ClusterCall,
    @Body({ schema: sweepQuestionSchema }) question: SweepQuestion,
    @Asker() asker: Asker,
  ): Promise<Resilience> {
    const { simulation } = await this.store.read(name);
    return this.planner.sweep(simulation, question, asker);
  }

  @Get('verdict')
  @Reads('Say whether every resource survives any one failure', resilienceVerdictSchema)
  async verdict(@Call() { name }: ClusterCall): Promise<ResilienceVerdict> {
    const { simulation } = await this.store.read(name);
    return (await this.baselines.of(simulation)).verdict;
  }

  @Post('impact')
  @Reads('Say whether a draft makes the cluster less resilient', impactSchema)
  async impact(
    @Call() { name }: ClusterCall,
    @Body({ schema: impactQuestionSchema }) question: ImpactQuestion,
    @Asker() asker: Asker,
  ): Promise<Impact> {
    const { simulation } = await this.store.read(name);
    const [before, after] = await Promise.all([
      this.baselines.of(simulation),
      this.planner.sweep(simulation, question, asker),
    ]);
    return compareResilience(before, after);
  }

  @Post('failure')
  @Reads('Show all that follows from one failure', failureSchema)
  async failure(
    @Call() { name }: ClusterCall,
    @Body({ schema: failureQuestionSchema }) question: FailureQuestion,
    @Asker() asker: Asker,
  ): Promise<Failure> {
    const { simulation } = await this.store.read(name);
    return this.planner.ask('inspectFailure', simulation, question, asker);
  }

  @Post('safeguards')
  @Reads('Suggest changes after which a failure strands less', safeguardsSchema)
  async safeguards(
    @Call() { name }: ClusterCall,
    @Body({ schema: failureQuestionSchema }) question: FailureQuestion,
    @Asker() asker: Asker,
  ): Promise<Safeguards> {
    const { simulation } = await this.store.read(name);
    return this.planner.ask('safeguards', simulation, question, asker);
  }
}
