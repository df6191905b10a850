import { INFINITY, type MoveOption, type Reason, type ScoredLocation } from '@berth/model';
import { compileLocation } from './config/locations';
import * as because from './reasons';
import { refusalsOn, spokesmen } from './report/explain';
import type { Run } from './run';
import type { Host } from './state/host';
import type { Unit } from './state/unit';

/** What `crm_resource --move` does: it pins the resource to the node, and lifts an earlier ban from there. */
export interface ManualMove {
  pin: ScoredLocation;
  liftedBan: string;
}

/** For a promotable clone, it is the promoted role that moves. */
export function manualMove(run: Run, id: string, node: string): ManualMove {
  const { blueprint } = run.copiesOf(id)[0]!;
  const resource = blueprint.cloning ? blueprint.top.id : id;
  const role = blueprint.cloning ? 'Promoted' : 'Started';
  return {
    pin: {
      type: 'scored-location',
      id: `cli-prefer-${resource}`,
      enabled: true,
      resource,
      role,
      node,
      score: INFINITY,
    },
    liftedBan: `cli-ban-${resource}-on-${node}`,
  };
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
  const units = spokesmen(trial, id);
  const arrived = units.find(({ assigned }) => assigned === host);
  if (!arrived || !trial.prospects.can(arrived, pin.role === 'Promoted' ? 'promote' : 'start')) {
    const refusals = refusalsOn(trial, arrived ?? units.at(-1)!, host);
    return {
      node,
      blockers: refusals.length > 0 ? refusals : [because.outweighed(pin.role === 'Promoted')(host)],
      along: [],
    };
  }
  const own = new Set(trial.copiesOf(pin.resource!).flatMap(({ primitives }) => primitives));
  const isDrawn = (unit: Unit): boolean =>
    unit.isActive && unit.assigned !== run.unit(unit.blueprint).assigned;
  const along = trial.courses.filter(
    ({ unit, start }) => start && isDrawn(unit) && (!own.has(unit) || !units.includes(unit)),
  );
  return { node, blockers: [], along: [...new Set(along.map(({ unit }) => unit.blueprint.name))] };
}

function objectTo(run: Run, id: string, host: Host): Reason | undefined {
  const units = spokesmen(run, id);
  const [unit] = units;
  const cloning = unit?.blueprint.cloning;
  if (!unit || (cloning && !cloning.promotable)) {
    const message = unit
      ? 'A clone has no one node to move from. Ban it from a node instead.'
      : 'Berth places nothing for it.';
    return { code: 'not-movable', message };
  }
  const isThere = units.some((one) => one.isActiveOn(host) && (!cloning || one.isPromoted));
  if (isThere)
    return {
      code: 'already-there',
      message: `It is ${cloning ? 'promoted ' : ''}on ${host.name} already.`,
      node: host.name,
    };
  if (!host.available) return because.unavailable(host);
  return unit.blueprint.traits.targetRole === 'Stopped' ? because.stopped(host) : undefined;
}
