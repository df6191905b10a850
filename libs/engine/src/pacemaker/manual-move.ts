import { INFINITY, type Change, type MoveOption, type PacemakerCluster, type Reason } from '@berth/model';
import { maxBy, sumBy } from 'es-toolkit';
import { compile } from './config/config';
import { applyChanges } from './edit/apply';
import * as because from './reasons';
import { firstPrimitives, partsOn, refusalsOn } from './report/verdicts';
import { Scheduler, type Run } from './scheduler';
import type { Host } from './state/host';
import type { Resource } from './state/resource';

/** Up to this many scores in all, a move is tried on the whole cluster for every node. */
const MOST_SCORES_TRIED = 500_000;

/** Why a move is not even tried, if it is not. The scheduler must include the resource. */
export function objectionTo(scheduler: Scheduler, id: string, node: string): Reason[] {
  const host = scheduler.hostNamed(node)!;
  const resources = firstPrimitives(scheduler, id);
  const [resource] = resources;
  const cloning = resource?.spec.cloning;
  if (!resource || (cloning && !cloning.promotable)) {
    const message = resource
      ? 'A clone has no one node to move from. Ban it from a node instead.'
      : 'Berth places nothing for it.';
    return [{ code: 'not-movable', message }];
  }
  if (resources.some((one) => one.isActiveOn(host) && (!cloning || one.isPromoted)))
    return [
      { code: 'already-there', message: `It is ${cloning ? 'promoted ' : ''}on ${node} already.`, node },
    ];
  if (!host.available) return [because.unavailable(host)];
  return resource.spec.options.targetRole === 'Stopped' ? [because.stopped(host)] : [];
}

/**
 * What `crm_resource --move` does: it pins the resource to the node, and lifts an earlier ban from there. For a
 * promotable clone, it is the promoted role that moves.
 */
export function withMove({ cluster, config, now }: Scheduler, id: string, node: string): PacemakerCluster {
  const { cloning, top } = config.catalog.copies.get(id)![0]!;
  const resource = cloning ? top.id : id;
  const role = cloning ? 'Promoted' : 'Started';
  const ban = `cli-ban-${resource}-on-${node}`;
  const lift: Change[] = cluster.rules.some((rule) => rule.id === ban)
    ? [{ op: 'delete-rule', id: ban }]
    : [];
  const pin: Change = {
    op: 'put-rule',
    rule: {
      type: 'scored-location',
      id: `cli-prefer-${resource}`,
      enabled: true,
      resource,
      role,
      node,
      score: INFINITY,
    },
  };
  return applyChanges(cluster, [...lift, pin], now).toCluster();
}

/** Why a run with the move does not take the resource there. Empty if it does. The run must have itemized it. */
export function blockersIn(trial: Run, id: string, node: string): Reason[] {
  const target = trial.hostNamed(node)!;
  const resources = firstPrimitives(trial, id);
  const arrived = resources.find(({ assigned }) => assigned === target);
  if (arrived && trial.flags.can(arrived, arrived.spec.cloning ? 'promote' : 'start')) return [];
  const resource = arrived ?? resources.at(-1)!;
  const refusals = refusalsOn(trial, resource, target);
  return refusals.length > 0 ? refusals : [outweighed(resource, target)];
}

/** Why a node that refuses nothing still loses, with INFINITY on its side. */
function outweighed(resource: Resource, target: Host): Reason {
  const { assigned: winner, spec } = resource;
  if (spec.cloning || !winner) return because.notPromotable(target);
  const strongest = maxBy(partsOn(resource, winner), ({ value }) => value)!;
  const { value: _value, ...reason } = strongest;
  return { ...reason, message: `${winner.name} scores INFINITY too, and wins the tie. ${reason.message}` };
}

/** Tries a move to every node. */
export function moveOptions(scheduler: Scheduler, id: string): MoveOption[] {
  const run = scheduler.itemizing([id]);
  const start = isolated(run, id) ?? run;
  return run.hosts.map(({ name: node }) => {
    const objection = objectionTo(run, id, node);
    if (objection.length > 0) return { node, blockers: objection, along: [] };
    const pinned = withMove(start, id, node);
    const trial = start.again([id], pinned, compile(pinned, run.now, start.config));
    const blockers = blockersIn(trial, id, node);
    return { node, blockers, along: blockers.length > 0 ? [] : drawnAlong(start, trial, id) };
  });
}

function drawnAlong(before: Run, trial: Run, id: string): string[] {
  const moved = firstPrimitives(trial, id);
  const isDrawn = ({ isActive, assigned, spec }: Resource): boolean =>
    isActive &&
    assigned?.index !==
      (before.includes(spec) ? before.resource(spec).assigned : before.settledHost(spec))?.index;
  const along = trial.actions.filter(
    ({ resource, start }) => start && isDrawn(resource) && !moved.includes(resource),
  );
  return [...new Set(along.map(({ resource }) => resource.spec.name))];
}

/**
 * In a large cluster, a run of the resource's component alone. It answers the same about a move while there is
 * room to spare, since the rest of the cluster then bears on nothing but ties.
 */
function isolated(run: Run, id: string): Run | undefined {
  const { cluster, config, hosts, now } = run;
  const component = config.catalog.copies.get(id)?.[0]!.component;
  if (!component || config.catalog.all.length * hosts.length ** 2 <= MOST_SCORES_TRIED) return undefined;
  const isRoomy = config.dimensions.every(
    (_, i) => sumBy(component.specs, ({ definition }) => definition.demand[i] ?? 0) <= run.leastFree[i]!,
  );
  if (run.properties.strategy !== 'default' && !isRoomy) return undefined;
  return Scheduler.read(cluster, config, now, { only: id }).decided();
}
