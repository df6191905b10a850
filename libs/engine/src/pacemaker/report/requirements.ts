import { INFINITY, isManualMove } from '@berth/model';
import { once } from 'es-toolkit';
import type { Bond, Capacity, Confinement, Requirements } from '../../requirements';
import type { Blueprint } from '../config/blueprint';
import type { Run } from '../run';
import { isGranted } from '../scoring/tickets';
import { FailCounts } from '../state/fail-counts';
import type { Host } from '../state/host';
import { ABSENT } from '../table';
import { bannedBy, piecesOf } from './pieces';
import { isWanted } from './placement';

/** Clones are left out, since they do not run on one node. */
export function requirementsOf(run: Run): Requirements {
  const single = run.units.filter(({ blueprint }) => blueprint.kind === 'primitive' && !blueprint.cloning);
  const wanted = single
    .filter((unit) => unit.blueprint.traits.managed && isWanted(run, unit))
    .map(({ blueprint }) => blueprint);
  const bonds = (score: number): Bond[] =>
    run.config.links
      .filter((link) => link.score === score && !link.attribute && !link.followerRole && !link.leaderRole)
      .filter(({ follower, leader }) => !follower.cloning && !leader.cloning)
      .map(({ rule, follower, leader }) => ({
        rules: rule ? [rule] : [],
        resources: [headOf(follower), headOf(leader)],
      }));
  const placementUnits = once(() => piecesOf(run));
  return {
    wanted: wanted.map(({ id }) => id),
    confinements: confinementsOf(run, wanted),
    together: bonds(INFINITY),
    apart: bonds(-INFINITY),
    preferences: [],
    capacities: run.policy.strategy === 'default' ? [] : capacitiesOf(run, wanted),
    placementUnits,
    pieces: placementUnits,
  };
}

function headOf(blueprint: Blueprint): string {
  return (blueprint.children[0] ?? blueprint).id;
}

function confinementsOf(run: Run, wanted: Blueprint[]): Confinement[] {
  const confinements: Confinement[] = [];
  const confine = (
    target: Blueprint,
    rules: string[],
    isBanned: (host: Host) => boolean,
    yieldsToMove = false,
  ): void => {
    const nodes = run.hosts.filter((host) => !isBanned(host)).map(({ name }) => name);
    if (!target.cloning && nodes.length < run.hosts.length)
      confinements.push({ rules, resource: headOf(target), nodes, yieldsToMove });
  };
  for (const location of run.config.locations) {
    const { rule, target } = location;
    const banned = new Set(
      bannedBy(run, location).flatMap(({ host, role }) => (role === 'Promoted' ? [] : host)),
    );
    if (banned.size > 0) confine(target, [rule.id], (host) => banned.has(host), isManualMove(rule));
  }
  for (const hold of run.config.tickets) {
    if (!isGranted(run, hold) && hold.role !== 'Promoted' && hold.rule.lossPolicy !== 'freeze') {
      confine(hold.target, [hold.rule.id], () => true);
    }
  }
  const failCounts = new FailCounts(run);
  for (const blueprint of wanted) {
    const unit = run.unit(blueprint);
    confine(blueprint, [], (host) => unit.table[host.index] === ABSENT, true);
    confine(blueprint, [], (host) => failCounts.bans(unit, failCounts.on(unit, host)));
  }
  return confinements;
}

function capacitiesOf({ config, hosts }: Run, wanted: Blueprint[]): Capacity[] {
  return config.dimensions.map((name, index) => ({
    name,
    byNode: Object.fromEntries(hosts.map((host) => [host.name, host.capacity(name)])),
    byResource: Object.fromEntries(wanted.map(({ id, definition }) => [id, definition.demand[index] ?? 0])),
  }));
}
