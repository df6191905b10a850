import { adviceSchema, recipeResultSchema, type Advice, type RecipeResult } from '@berth/planning';
import { Body, Get, Post, Query, UseInterceptors } from '@nestjs/common';
import { Call, ClusterCall, ClusterController, ClusterStore, Reads } from '../clusters';
import { Planner } from './planner';
import { questionQuerySchema, questionSchema, recipeQuestionSchema } from './planning.schemas';
import type { Question, RecipeQuestion } from './planning.schemas';
import { Asker, ProgressInterceptor } from './progress';

@ClusterController('', 'Advice')
@UseInterceptors(ProgressInterceptor)
export class AdviceController {
  constructor(
    private readonly store: ClusterStore,
    private readonly planner: Planner,
  ) {}

  @Get('advice')
  @Reads('Find what is wrong or could be simpler, with fixes', adviceSchema)
  async advice(
    @Call() { name }: ClusterCall,
    @Query({ schema: questionQuerySchema }) question: Question,
    @Asker() asker: Asker,
  ): Promise<Advice> {
    const { simulation } = await this.store.read(name);
    return this.planner.ask('advise', simulation, question, asker);
  }

  @Post('advice')
  @Reads('Give advice on a draft', adviceSchema)
  async adviceOnDraft(
    @Call() { name }: ClusterCall,
    @Body({ schema: questionSchema }) question: Question,
    @Asker() asker: Asker,
  ): Promise<Advice> {
    const { simulation } = await this.store.read(name);
    return this.planner.ask('advise', simulation, question, asker);
  }

  @Post('recipes')
  @Reads('Write rules that say what Proxmox has no rule for', recipeResultSchema)
  async recipe(
    @Call() { name }: ClusterCall,
    @Body({ schema: recipeQuestionSchema }) question: RecipeQuestion,
    @Asker() asker: Asker,
  ): Promise<RecipeResult> {
    const { simulation } = await this.store.read(name);
    return this.planner.ask('followRecipe', simulation, question, asker);
  }
}
