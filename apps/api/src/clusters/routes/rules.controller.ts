import {
  alreadyExists,
  nameSchema,
  ruleSchema,
  ruleStateSchema,
  type Results,
  type Rule,
  type RuleState,
} from '@berth/model';
import { Body, Delete, Get, Param, Patch, Post, Put, Query } from '@nestjs/common';
import { z } from 'zod';
import { Compute, type Json } from '../../compute';
import { ClustersService } from '../clusters.service';
import { findItem, requireItem, requireSameId } from '../items';
import type { StoredCluster } from '../storage/stored-cluster';
import { parseRequest } from '../../http';
import { Call, ClusterCall, ClusterController, Reads, Stored, Writes } from './cluster-call';
import { pageSchema, type Page } from './paging';
import { ruleQuerySchema, ruleStateQuerySchema, type RuleQuery } from './queries';

const patchSchema = z.record(z.string(), z.unknown()).describe('The fields to replace. Null clears one.');

@ClusterController('', 'Rules')
export class RulesController {
  constructor(
    private readonly clusters: ClustersService,
    private readonly compute: Compute,
  ) {}

  @Get('rules')
  @Reads('List the rules', pageSchema(ruleSchema))
  list(
    @Stored() stored: StoredCluster,
    @Query({ schema: ruleQuerySchema }) query: RuleQuery,
  ): Promise<Json<Page<Rule>>> {
    return this.compute.json('rules', stored, query);
  }

  @Get('rule-states')
  @Reads('Say of each rule whether it holds, and if not, why', pageSchema(ruleStateSchema))
  states(
    @Stored() stored: StoredCluster,
    @Query({ schema: ruleStateQuerySchema }) query: RuleQuery,
  ): Promise<Json<Page<RuleState>>> {
    return this.compute.json('ruleStates', stored, query);
  }

  @Post('rules')
  @Writes('Add a rule', 201)
  add(@Call() call: ClusterCall, @Body({ schema: ruleSchema }) rule: Rule): Promise<Results> {
    return this.clusters.change(call, (cluster) => {
      if (findItem(cluster, 'rules', rule.id)) throw alreadyExists('rule', rule.id);
      return { op: 'put-rule', rule };
    });
  }

  @Get('rules/:id')
  @Reads('Read a rule', ruleSchema)
  get(@Stored() stored: StoredCluster, @Param('id') id: string): Rule {
    return requireItem(stored.cluster, 'rules', id);
  }

  @Put('rules/:id')
  @Writes('Create or replace a rule')
  put(
    @Call() call: ClusterCall,
    @Param('id') id: string,
    @Body({ schema: ruleSchema }) rule: Rule,
  ): Promise<Results> {
    requireSameId(id, rule.id);
    return this.clusters.change(call, () => ({ op: 'put-rule', rule }));
  }

  @Patch('rules/:id')
  @Writes('Change some fields of a rule')
  update(
    @Call() call: ClusterCall,
    @Param('id') id: string,
    @Body({ schema: patchSchema }) patch: Record<string, unknown>,
  ): Promise<Results> {
    return this.clusters.change(call, (cluster) => {
      const fields = Object.entries({ ...requireItem(cluster, 'rules', id), ...patch });
      const rule = parseRequest(ruleSchema, Object.fromEntries(fields.filter(([, value]) => value !== null)));
      requireSameId(id, rule.id);
      return { op: 'put-rule', rule };
    });
  }

  @Delete('rules/:id')
  @Writes('Delete a rule')
  remove(@Call() call: ClusterCall, @Param('id') id: string): Promise<Results> {
    return this.clusters.changeItem(call, 'rules', id, { op: 'delete-rule', id });
  }

  @Put('rules/:id/members/:resource')
  @Writes('Add one resource to a rule')
  addMember(
    @Call() call: ClusterCall,
    @Param('id') id: string,
    @Param('resource', { schema: nameSchema }) resource: string,
  ): Promise<Results> {
    return this.clusters.changeItem(call, 'rules', id, { op: 'add-rule-member', id, resource });
  }

  @Delete('rules/:id/members/:resource')
  @Writes('Take one resource out of a rule, and delete the rule if that leaves it empty')
  removeMember(
    @Call() call: ClusterCall,
    @Param('id') id: string,
    @Param('resource', { schema: nameSchema }) resource: string,
  ): Promise<Results> {
    return this.clusters.changeItem(call, 'rules', id, { op: 'remove-rule-member', id, resource });
  }
}
