import {
  alreadyExists,
  nameSchema,
  ruleMembers,
  ruleSchema,
  ruleStateSchema,
  type Results,
  type Rule,
  type RuleState,
} from '@berth/model';
import { Body, Delete, Get, Param, Patch, Post, Put, Query } from '@nestjs/common';
import { z } from 'zod';
import { parseRequest } from '../../http';
import { Call, ClusterCall, ClusterController, Reads, Writes } from './cluster-call';
import { ClusterDesk, findItem, requireItem, requireSameId } from './cluster-desk';
import { fits, pageOf, pageQuerySchema, pageSchema, type Page } from './paging';

const stateQuerySchema = pageQuerySchema.extend({ state: ruleStateSchema.shape.state.optional() });
const querySchema = stateQuerySchema.extend({
  type: z.string().optional(),
  resource: z.string().optional().describe('Only the rules that name this resource.'),
});
const patchSchema = z.record(z.string(), z.unknown()).describe('The fields to replace. Null clears one.');

@ClusterController('', 'Rules')
export class RulesController {
  constructor(private readonly desk: ClusterDesk) {}

  @Get('rules')
  @Reads('List the rules', pageSchema(ruleSchema))
  async list(
    @Call() call: ClusterCall,
    @Query({ schema: querySchema }) query: z.infer<typeof querySchema>,
  ): Promise<Page<Rule>> {
    const { simulation } = await this.desk.read(call);
    const states = new Map(query.state && simulation.ruleStates().map(({ id, state }) => [id, state]));
    const rules: Rule[] = simulation.cluster.rules;
    const matching = rules.filter(
      (rule) =>
        fits(query.type, rule.type) &&
        fits(query.state, states.get(rule.id)) &&
        fits(query.resource, ruleMembers(rule)),
    );
    return pageOf(matching, query, ({ id, comment }) => [id, comment]);
  }

  @Get('rule-states')
  @Reads('Say of each rule whether it holds, and if not, why', pageSchema(ruleStateSchema))
  async states(
    @Call() call: ClusterCall,
    @Query({ schema: stateQuerySchema }) query: z.infer<typeof stateQuerySchema>,
  ): Promise<Page<RuleState>> {
    const states = (await this.desk.read(call)).simulation.ruleStates();
    return pageOf(
      states.filter(({ state }) => fits(query.state, state)),
      query,
      ({ id }) => [id],
    );
  }

  @Post('rules')
  @Writes('Add a rule', 201)
  add(@Call() call: ClusterCall, @Body({ schema: ruleSchema }) rule: Rule): Promise<Results> {
    return this.desk.change(call, (cluster) => {
      if (findItem(cluster, 'rules', rule.id)) throw alreadyExists('rule', rule.id);
      return { op: 'put-rule', rule };
    });
  }

  @Get('rules/:id')
  @Reads('Read a rule', ruleSchema)
  get(@Call() call: ClusterCall, @Param('id') id: string): Promise<Rule> {
    return this.desk.item(call, 'rules', id);
  }

  @Put('rules/:id')
  @Writes('Create or replace a rule')
  put(
    @Call() call: ClusterCall,
    @Param('id') id: string,
    @Body({ schema: ruleSchema }) rule: Rule,
  ): Promise<Results> {
    requireSameId(id, rule.id);
    return this.desk.change(call, () => ({ op: 'put-rule', rule }));
  }

  @Patch('rules/:id')
  @Writes('Change some fields of a rule')
  update(
    @Call() call: ClusterCall,
    @Param('id') id: string,
    @Body({ schema: patchSchema }) patch: Record<string, unknown>,
  ): Promise<Results> {
    return this.desk.change(call, (cluster) => {
      const fields = Object.entries({ ...requireItem(cluster, 'rules', id), ...patch });
      const rule = parseRequest(ruleSchema, Object.fromEntries(fields.filter(([, value]) => value !== null)));
      requireSameId(id, rule.id);
      return { op: 'put-rule', rule };
    });
  }

  @Delete('rules/:id')
  @Writes('Delete a rule')
  remove(@Call() call: ClusterCall, @Param('id') id: string): Promise<Results> {
    return this.desk.changeItem(call, 'rules', id, { op: 'delete-rule', id });
  }

  @Put('rules/:id/members/:resource')
  @Writes('Add one resource to a rule')
  addMember(
    @Call() call: ClusterCall,
    @Param('id') id: string,
    @Param('resource', { schema: nameSchema }) resource: string,
  ): Promise<Results> {
    return this.desk.changeItem(call, 'rules', id, { op: 'add-rule-member', id, resource });
  }

  @Delete('rules/:id/members/:resource')
  @Writes('Take one resource out of a rule, and delete the rule if that leaves it empty')
  removeMember(
    @Call() call: ClusterCall,
    @Param('id') id: string,
    @Param('resource', { schema: nameSchema }) resource: string,
  ): Promise<Results> {
    return this.desk.changeItem(call, 'rules', id, { op: 'remove-rule-member', id, resource });
  }
}
