import type { Simulation } from '@berth/engine';
import { placeSchema, requestedStateSchema, ruleMembers, type Resource } from '@berth/model';
import { z } from 'zod';
import { fits, pageOf, pageQuerySchema, type Page } from './paging';

export const resourceQuerySchema = pageQuerySchema.extend({
  kind: z.string().optional(),
  state: requestedStateSchema.optional().describe('The requested state.'),
  status: placeSchema.shape.state.optional().describe('The actual state.'),
  node: z.string().optional(),
  tag: z.string().optional(),
  pool: z.string().optional(),
  group: z.string().optional(),
  rule: z.string().optional().describe('Only the members of this rule.'),
});
export type ResourceQuery = z.infer<typeof resourceQuerySchema>;

type Labels = Partial<{ name: string; tags: string[]; pool: string; group: string }>;

export function findResources(
  simulation: Simulation,
  query: ResourceQuery,
  among?: Resource[],
): Page<Resource> {
  const { cluster } = simulation;
  const placement = simulation.placement();
  const members = new Set(cluster.rules.filter(({ id }) => id === query.rule).flatMap(ruleMembers));
  const resources: (Resource & Labels)[] = among ?? cluster.resources;
  const matching = resources.filter(
    ({ id, kind, state, tags, pool, group }) =>
      fits(query.kind, kind) &&
      fits(query.state, state) &&
      fits(query.status, placement[id]?.state) &&
      fits(query.node, placement[id]?.nodes) &&
      fits(query.tag, tags) &&
      fits(query.pool, pool) &&
      fits(query.group, group) &&
      (query.rule === undefined || members.has(id)),
  );
  return pageOf(matching, query, ({ id, name, comment }) => [id, name, comment]);
}
