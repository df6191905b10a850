import {
  INFINITY,
  pacemakerRuleMembers,
  type Change,
  type ChangeOf,
  type MoveOption,
  type PacemakerRule,
  type Reason,
  type ScoredLocation,
} from '@berth/model';
import { maxBy } from 'es-toolkit';
import { Config } from './config/config';
import { compileLocation } from './config/locations';
import type { ResourceSpec } from './config/spec';
import * as because from './reasons';
import { firstPrimitives, partsOn, refusalsOn } from './report/verdicts';
import { Scheduler, type Run } from './scheduler';
import type { Host } from './state/host';
import type { Resource } from './state/resource';

/** What `crm_resource --move` does: it pins the resource to the node, and lifts an earlier ban from there. */
interface ManualMove {
  pin: ScoredLocation;
  liftedBan: string;
}

/** For a promotable clone, it is the promoted role that moves. */
function manualMove(run: Run, id: string, node: string): ManualMove {
  const { spec } = run.copiesOf(id)[0]!;
  const target = spec.cloning ? spec.top.id : id;
  const role = spec.cloning ? 'Promoted' : 'Started';
  return {
    pin: {
      type: 'scored-location',
      id: `cli-prefer-${target}`,
      enabled: true,
      resource: target,
      role,
      node,
      score: INFINITY,
    },
    liftedBan: `cli-ban-${target}-on-${node}`,
  };
}

/** The edits that a manual move comes to. */
export function pinning(run: Run, { resource, node }: ChangeOf<'move-resource'>): Change[] {
  const { pin, liftedBan } = manualMove(run, resource, node);
  const isBanned = run.cluster.rules.some(({ id }) => id === liftedBan);
  return [
    ...(isBanned ? [{ op: 'delete-rule', id: liftedBan } as const] : []),
    { op: 'put-rule', rule: pin },
  ];
}

/** Tries the move on a copy of the run. */
export function moveOption(run: Run, id: string, host: Host): MoveOption {
  const node = host.name;
  const objection = objectTo(run, id, host);
  if (objection) return { node, blockers: [objection], along: [] };

  const { pin, liftedBan } = manualMove(run, id, node);
  const { locations, catalog, nodeIndexes } = run.config;
  const others = locations.filter(({ rule }) => rule.id !== pin.id && rule.id !== liftedBan);
  const trial = run.again({
    explained: [id],
    locations: [...others, ...compileLocation(pin, catalog, nodeIndexes)],
  });
  const resources = firstPrimitives(trial, id);
  const target = trial.hosts[host.index]!;
  const arrived = resources.find(({ assigned }) => assigned === target);
  if (!arrived || !trial.flags.can(arrived, pin.role === 'Promoted' ? 'promote' : 'start')) {
    const resource = arrived ?? resources.at(-1)!;
    const refusals = refusalsOn(trial, resource, target);
    return { node, blockers: refusals.length > 0 ? refusals : [outweighed(resource, target)], along: [] };
  }
  const isDrawn = ({ isActive, assigned, spec }: Resource): boolean =>
    isActive && assigned?.index !== run.resource(spec).assigned?.index;
  const along = trial.actions.filter(
    ({ resource, start }) => start && isDrawn(resource) && !resources.includes(resource),
  );
  return { node, blockers: [], along: [...new Set(along.map(({ resource }) => resource.spec.name))] };
}

/** Why a node that refuses nothing still loses, with INFINITY on its side. */
function outweighed(resource: Resource, target: Host): Reason {
  const { assigned: winner, spec } = resource;
  if (spec.cloning || !winner) return because.notPromotable(target);
  const strongest = maxBy(partsOn(resource, winner), ({ value }) => value)!;
  const { value: _value, ...reason } = strongest;
  return { ...reason, message: `${winner.name} scores INFINITY too, and wins the tie. ${reason.message}` };
}

function objectTo(run: Run, id: string, host: Host): Reason | undefined {
  const resources = firstPrimitives(run, id);
  const [resource] = resources;
  const cloning = resource?.spec.cloning;
  if (!resource || (cloning && !cloning.promotable)) {
    const message = resource
      ? 'A clone has no one node to move from. Ban it from a node instead.'
      : 'Berth places nothing for it.';
    return { code: 'not-movable', message };
  }
  const isThere = resources.some((one) => one.isActiveOn(host) && (!cloning || one.isPromoted));
  if (isThere)
    return {
      code: 'already-there',
      message: `It is ${cloning ? 'promoted ' : ''}on ${host.name} already.`,
      node: host.name,
    };
  if (!host.available) return because.unavailable(host);
  return resource.spec.options.targetRole === 'Stopped' ? because.stopped(host) : undefined;
}

/** Up to this many scores in all, a move is tried on the whole cluster for every node. */
const MOST_SCORES_TRIED = 500_000;

/**
 * A run of only what rules tie to a resource, which answers the same about moving it. That holds while there
 * is room to spare, since the rest of the cluster then bears on nothing but ties.
 */
export function neighbourhoodOf(run: Run, id: string): Run {
  const { cluster, config, resources, hosts, now } = run;
  const start = run.copiesOf(id)[0]?.spec.top;
  if (!start || resources.length * hosts.length ** 2 <= MOST_SCORES_TRIED) return run;

  const { tops, rules } = tiedTo(start, run);
  const inside = config.catalog.all.filter(({ top }) => tops.has(top));
  const demand = (i: number): number =>
    inside.reduce((sum, { definition }) => sum + (definition.demand[i] ?? 0), 0);
  const isRoomy = config.dimensions.every((_, i) => demand(i) <= run.leastFree[i]!);
  if (run.properties.strategy !== 'default' && !isRoomy) return run;

  // Without a fence device, nothing would be managed.
  const fenceDevice = config.catalog.all.find(({ definition }) => definition.agent?.class === 'stonith')?.top;
  const kept = config.catalog.all.filter(({ top }) => tops.has(top) || top === fenceDevice);
  const ids = new Set(kept.map(({ name }) => name));
  const part = {
    ...cluster,
    resources: cluster.resources.filter((resource) => ids.has(resource.id) || resource.kind === 'template'),
    rules: cluster.rules.filter(
      (rule) => rules.has(rule) || (rule.type === 'scored-location' && rule.pattern),
    ),
  };
  return new Scheduler(part, Config.of(part, now), now).decided();
}

/** The top-level resources that rules and containers join to one, directly or not, and those rules. */
function tiedTo(
  start: ResourceSpec,
  { cluster, config }: Run,
): { tops: Set<ResourceSpec>; rules: Set<PacemakerRule> } {
  const ties = new Map<ResourceSpec, { rule?: PacemakerRule; members: ResourceSpec[] }[]>();
  const tie = (members: ResourceSpec[], rule?: PacemakerRule): void => {
    const bond = { rule, members };
    for (const { top } of members) {
      if (!ties.has(top)) ties.set(top, []);
      ties.get(top)!.push(bond);
    }
  };
  for (const rule of cluster.rules) {
    if (rule.enabled && !config.dropped.has(rule))
      tie(config.catalog.expand(pacemakerRuleMembers(rule)), rule);
  }
  for (const spec of config.catalog.all) if (spec.container) tie([spec, spec.container]);

  const tops = new Set([start]);
  const rules = new Set<PacemakerRule>();
  for (const top of tops) {
    for (const { rule, members } of ties.get(top) ?? []) {
      if (rule && rules.has(rule)) continue;
      if (rule) rules.add(rule);
      for (const member of members) tops.add(member.top);
    }
  }
  return { tops, rules };
}
