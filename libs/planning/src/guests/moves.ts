import type { Arrival, Simulation } from '@berth/engine';
import { listOf, type MoveOption } from '@berth/model';
import { sortBy } from 'es-toolkit';
import { moveTo } from '../edits';
import type { Instruction } from '../plan';
import { obstaclesOn } from './exposure';
import { fullnessWith } from './room';

const works = ({ blockers, obstacles = [], worksByRestart }: MoveOption): boolean =>
  blockers.length === 0 && (obstacles.length === 0 || worksByRestart === true);

const moveFor = (resource: string, { node, obstacles = [] }: MoveOption): Instruction =>
  moveTo(resource, node, obstacles.length > 0);

/** Each manual move of a resource that the manager accepts, and after which it runs. */
export function workingMoves(simulation: Simulation, resource: string): Instruction[] {
  return simulation
    .motion(resource)
    .filter(works)
    .map((option) => moveFor(resource, option));
}

/** The same, to the node with the most room first. */
export function roomiestMoves(simulation: Simulation, resource: string): Instruction[] {
  const fullness = fullnessWith(simulation, resource);
  const options = sortBy(simulation.motion(resource).filter(works), [({ node }) => fullness.get(node)]);
  return options.map((option) => moveFor(resource, option));
}

/** A live migration, unless only a restart gets the guest there. */
export function gentlestMove({ guests }: Simulation, resource: string, node: string): Instruction {
  const failsLive = guests !== undefined && guests.obstacles(resource, node, 'migrate').length > 0;
  return moveTo(resource, node, failsLive);
}

/** Those of the nodes that a resource's hardware lets it get to in some way, whatever the rules say. */
export function reachableNodes(simulation: Simulation, resource: string, nodes: string[]): string[] {
  const { guests, cluster } = simulation;
  if (!guests) return nodes;
  const [present] = simulation.placement()[resource]!.nodes;
  const mustRecover = cluster.nodes.some(({ name, state }) => name === present && state === 'offline');
  // A device that is in use may come free.
  const can = (node: string, arrival: Arrival): boolean =>
    guests.obstacles(resource, node, arrival).every(({ code }) => code === 'mapping-in-use');
  const recoverable = mustRecover ? nodes.filter((node) => can(node, 'recover')) : [];
  if (mustRecover && recoverable.length === 0) return [];
  return nodes.filter(
    (node) => node === present || recoverable.includes(node) || can(node, 'migrate') || can(node, 'relocate'),
  );
}

/** Why its hardware keeps a resource off some of the nodes. Nothing if it does not. */
export function describeUnreachable(simulation: Simulation, resource: string, nodes: string[]): string[] {
  const reachable = reachableNodes(simulation, resource, nodes);
  const barred = nodes.filter((node) => !reachable.includes(node));
  if (barred.length === 0) return [];
  const reasons = obstaclesOn(simulation, resource, barred).map(({ message }) => message);
  return [`${resource} cannot run on ${listOf(barred, 3)}.`, ...reasons];
}
