import {
  INFINITY,
  type Change,
  type ChangeOf,
  type MoveOption,
  type Reason,
  type ScoredLocation,
} from '@berth/model';
import { maxBy } from 'es-toolkit';
import { compileLocation } from './config/locations';
import * as because from './reasons';
import { refusalsOn } from './report/refusals';
import { partsOn } from './report/scores';
import { spokesmen } from './report/spokesmen';
import type { Run } from './run';
import type { Host } from './state/host';
import type { Unit } from './state/unit';

/** What `crm_resource --move` does: it pins the resource to the node, and lifts an earlier ban from there. */
interface ManualMove {
  pin: ScoredLocation;
  liftedBan: string;
}

/** For a promotable clone, it is the promoted role that moves. */
function manualMove(run: Run, id: string, node: string): ManualMove {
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
  const units = spokesmen(trial, id);
  const target = trial.hosts[host.index]!;
  const arrived = units.find(({ assigned }) => assigned === target);
  if (!arrived || !trial.prospects.can(arrived, pin.role === 'Promoted' ? 'promote' : 'start')) {
    const unit = arrived ?? units.at(-1)!;
    const refusals = refusalsOn(trial, unit, target);
    return { node, blockers: refusals.length > 0 ? refusals : [outweighed(unit, target)], along: [] };
  }
  const isDrawn = ({ isActive, assigned, blueprint }: Unit): boolean =>
    isActive && assigned?.index !== run.unit(blueprint).assigned?.index;
  const along = trial.courses.filter(({ unit, start }) => start && isDrawn(unit) && !units.includes(unit));
  return { node, blockers: [], along: [...new Set(along.map(({ unit }) => unit.blueprint.name))] };
}

/** Why a node that refuses nothing still loses, with INFINITY on its side. */
function outweighed(unit: Unit, target: Host): Reason {
  const { assigned: winner, blueprint } = unit;
  if (blueprint.cloning || !winner) return because.notPromotable(target);
  const strongest = maxBy(partsOn(unit, winner), ({ value }) => value)!;
  const { value: _value, ...reason } = strongest;
  return { ...reason, message: `${winner.name} scores INFINITY too, and wins the tie. ${reason.message}` };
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
