import type { Simulation } from '@berth/engine';
import {
  DEFAULT_WARNING_LEVEL,
  listOf,
  memoryInUse,
  unmanagedByNode,
  type Change,
  type Guest,
} from '@berth/model';
import { minBy, orderBy } from 'es-toolkit';
import type { Context } from '../context';
import { percentFull, withGuest } from '../guests/room';
import { nodesIn } from '../nodes';
import type { Instruction } from '../plan';
import type { GuestPlan } from './schema';

/** For each running guest on a node that HA will not move: the roomiest node where it runs, or else a shutdown. */
export function planGuests(
  drained: Simulation,
  node: string,
  warningLevel = DEFAULT_WARNING_LEVEL,
  { now }: Context,
): GuestPlan[] {
  const { cluster } = drained;
  if (!('guests' in cluster)) return [];
  const ids = new Set(unmanagedByNode(drained).get(node));
  const guests = [...cluster.guests, ...cluster.resources].filter(({ id }) => ids.has(id));
  if (guests.length === 0) return [];
  const online = nodesIn(cluster, 'online');
  const loads = new Map(drained.loads().map((load) => [load.node, load]));
  let state = drained;

  // The largest have the fewest nodes to choose from.
  return orderBy(guests, [({ memory }) => memory ?? 0], ['desc']).map((guest): GuestPlan => {
    const ways = online.map((target) => wayTo(state, guest, target));
    const open = ways.filter(({ obstacles }) => obstacles.length === 0);
    const options = open
      .map((way) => ({ ...way, load: withGuest(loads.get(way.target)!, guest) }))
      .filter(({ load }) => (memoryInUse(load) ?? 0) <= warningLevel);
    const best = minBy(options, ({ load, restart }) => percentFull(load) + (restart ? RESTART_PENALTY : 0));
    if (!best) {
      const why =
        open.length > 0 || ways.length === 0
          ? 'No other node has room for it.'
          : ways[0]!.obstacles.join(' ');
      return { guest: guest.id, to: null, restart: true, why };
    }
    loads.set(best.target, best.load);
    const plan = { guest: guest.id, to: best.target, restart: best.restart };
    // It takes a device there, which the next guest then cannot have.
    if (guest.hardware?.mappings.length) state = state.step([away(plan)], { now }).next;
    return plan;
  });
}

/** Any node with room to which it moves live is better than a restart. */
const RESTART_PENALTY = 1e6;

function wayTo(
  { guests }: Simulation,
  { id, kind }: Guest,
  target: string,
): { target: string; restart: boolean; obstacles: string[] } {
  const isLive = kind === 'vm' && guests!.obstacles(id, target, 'migrate').length === 0;
  const obstacles = isLive ? [] : guests!.obstacles(id, target, 'relocate');
  return { target, restart: !isLive, obstacles: obstacles.map(({ message }) => message) };
}

function away({ guest: id, to, restart }: GuestPlan): Change {
  return to === null
    ? { op: 'set-guest-state', id, state: 'stopped' }
    : { op: 'move-guest', id, node: to, ...(restart && { relocate: true }) };
}

export function takeGuestsAway(plans: GuestPlan[]): Instruction[] {
  const [moved, stopped] = [plans.filter(({ to }) => to !== null), plans.filter(({ to }) => to === null)];
  return [
    { text: `Move what HA does not manage: ${namesOf(moved)}.`, changes: moved.map(away) },
    {
      text: `Shut down what HA does not manage, and no other node takes: ${namesOf(stopped)}.`,
      changes: stopped.map(away),
    },
  ].filter(({ changes }) => changes.length > 0);
}

/** A guest that can no longer get back, as when its device has been taken meanwhile, stays where it is. */
export function bringGuestsBack(state: Simulation, plans: GuestPlan[], node: string): Instruction[] {
  const checks = state.guests!;
  const moved = plans.filter(
    ({ guest, to }) => to !== null && checks.obstacles(guest, node, 'relocate').length === 0,
  );
  const stopped = plans.filter(
    ({ guest, to }) => to === null && checks.obstacles(guest, node, 'recover').length === 0,
  );
  return [
    {
      text: `Start again on ${node}: ${namesOf(stopped)}.`,
      changes: stopped.map(({ guest: id }): Change => ({ op: 'set-guest-state', id, state: 'started' })),
    },
    {
      text: `Move back to ${node}: ${namesOf(moved)}.`,
      changes: moved.map(({ guest }) =>
        away({ guest, to: node, restart: checks.obstacles(guest, node, 'migrate').length > 0 }),
      ),
    },
  ].filter(({ changes }) => changes.length > 0);
}

const namesOf = (plans: GuestPlan[]): string =>
  listOf(
    plans.map(({ guest }) => guest),
    Infinity,
  );
