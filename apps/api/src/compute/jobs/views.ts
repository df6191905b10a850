import { explainDraft, type Simulation } from '@berth/engine';
import {
  itemsOf,
  keyOf,
  LIMITS,
  ruleMembers,
  type Cluster,
  type ClusterState,
  type ClusterSummary,
  type Explained,
  type ExplainRequest,
  type Explanation,
  type MoveOption,
  type Placement,
  type Resource,
  type Rule,
  type RuleState,
} from '@berth/model';
import { chunk, omit } from 'es-toolkit';
import { fits, pageOf, type Page } from '../../clusters/routes/paging';
import type { ResourceQuery, RuleQuery } from '../../clusters/routes/queries';
import type { Json } from '../sliced-json';
import { refuseHugeAnswer, valuesToExplain } from './answer-size';
import type { Start } from './start';

// Jobs that read a cluster as it is stored.

export function standing({ simulation }: Start): Pick<ClusterSummary, 'quorate' | 'counts'> {
  const { cluster } = simulation;
  const { quorate, troubles, droppedRules, unsupported } = simulation.standing();
  const counts = {
    nodes: cluster.nodes.length,
    onlineNodes: cluster.nodes.filter(({ state }) => state === 'online').length,
    resources: cluster.resources.length,
    rules: cluster.rules.length,
    groups: itemsOf(cluster, 'groups').length,
    troubles: troubles.length,
    droppedRules: droppedRules.length,
    unsupported: unsupported.length,
  };
  return { quorate, counts };
}

export function state({ name, revision, connected, simulation }: Start): ClusterState {
  return {
    name,
    revision,
    connected,
    ...simulation.standing(),
    cluster: omit(simulation.cluster, ['secrets' as never]) as Cluster,
    placement: simulation.placement(),
    loads: simulation.loads(),
    ruleStates: simulation.ruleStates().filter(({ state }) => state !== 'holding'),
  };
}

export function placement({ simulation }: Start): Placement {
  return simulation.placement();
}

export function explain({ revision, simulation, now }: Start, request: ExplainRequest): Explained {
  return { revision, ...explainDraft(simulation, request, now) };
}

export function motion({ simulation }: Start, resource: string): { items: MoveOption[] } {
  return { items: simulation.motion(resource) };
}

export function resources({ simulation }: Start, query: ResourceQuery): Page<Resource> {
  return findResources(simulation, query, simulation.cluster.resources);
}

export function scores({ simulation }: Start, query: ResourceQuery): Json<Page<Explanation>> {
  const places = simulation.placement();
  const all: Resource[] = simulation.cluster.resources;
  const placed = all.filter(({ id }) => Object.hasOwn(places, id));
  const { items, total } = findResources(simulation, query, placed);
  refuseHugeAnswer(valuesToExplain(simulation, items.length), 'Ask for a page of it, with `limit`.');
  // Verdicts take many times the memory of their text, so few are there at once.
  const runs = chunk(items.map(keyOf), LIMITS.explanationsPerRequest).map((ids, index) =>
    Buffer.from((index > 0 ? ',' : '') + JSON.stringify(simulation.explain(ids)).slice(1, -1)),
  );
  return Buffer.concat([Buffer.from('{"items":['), ...runs, Buffer.from(`],"total":${total}}`)]);
}

export function rules({ simulation }: Start, query: RuleQuery): Page<Rule> {
  const states = new Map(query.state && simulation.ruleStates().map(({ id, state }) => [id, state]));
  const all: Rule[] = simulation.cluster.rules;
  const matching = all.filter(
    (rule) =>
      fits(query.type, rule.type) &&
      fits(query.state, states.get(rule.id)) &&
      fits(query.resource, ruleMembers(rule)),
  );
  return pageOf(matching, query, ({ id, comment }) => [id, comment]);
}

export function ruleStates({ simulation }: Start, query: RuleQuery): Page<RuleState> {
  const matching = simulation.ruleStates().filter(({ state }) => fits(query.state, state));
  return pageOf(matching, query, ({ id }) => [id]);
}

type Labelled = Resource & Partial<{ name: string; tags: string[]; pool: string; group: string }>;

function findResources(simulation: Simulation, query: ResourceQuery, among: Labelled[]): Page<Resource> {
  const places = simulation.placement();
  const members = new Set(
    simulation.cluster.rules.filter(({ id }) => id === query.rule).flatMap(ruleMembers),
  );
  const matching = among.filter(
    ({ id, kind, state, tags, pool, group }) =>
      fits(query.kind, kind) &&
      fits(query.state, state) &&
      fits(query.status, places[id]?.state) &&
      fits(query.node, places[id]?.nodes) &&
      fits(query.tag, tags) &&
      fits(query.pool, pool) &&
      fits(query.group, group) &&
      (query.rule === undefined || members.has(id)),
  );
  return pageOf(matching, query, ({ id, name, comment }) => [id, name, comment]);
}
