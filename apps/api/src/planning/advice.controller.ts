import { adviceSchema, recipeResultSchema, type Advice, type RecipeResult } from '@berth/planning';
import { Body, Get, Post, Query, UseInterceptors } from '@nestjs/common';
import { ClusterController, Reads, Stored, type StoredCluster } from '../clusters';
import type { Json } from '../compute';
import { ProgressInterceptor } from '../http';
import { Planner } from './planner';
import { questionQuerySchema, questionSchema, recipeQuestionSchema } from './planning.schemas';
import type { Question, RecipeQuestion } from './planning.schemas';

@ClusterController('', 'Advice')
@UseInterceptors(ProgressInterceptor)
export class AdviceController {
  constructor(private readonly planner: Planner) {}

  @Get('advice')
  @Reads('Find what is wrong or could be simpler, with fixes', adviceSchema)
  advice(
    @Stored() stored: StoredCluster,
    @Query({ schema: questionQuerySchema }) question: Question,
  ): Promise<Json<Advice>> {
    return this.planner.ask('advise', stored, question);
  }

  @Post('advice')
  @Reads('Give advice on a draft', adviceSchema)
  adviceOnDraft(
    @Stored() stored: StoredCluster,
    @Body({ schema: questionSchema }) question: Question,
  ): Promise<Json<Advice>> {
    return this.planner.ask('advise', stored, question);
  }

  @Post('recipes')
  @Reads('Write rules that say what Proxmox has no rule for', recipeResultSchema)
  recipe(
    @Stored() stored: StoredCluster,
    @Body({ schema: recipeQuestionSchema }) question: RecipeQuestion,
  ): Promise<Json<RecipeResult>> {
    return this.planner.ask('followRecipe', stored, question);
  }
}
