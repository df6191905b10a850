import { Refusal, type ChangeOf, type Guest, type Move, type ProxmoxResource } from '@berth/model';
import { devicesTaken, Inventory } from '../hardware/inventory';
import { Obstacles } from '../hardware/obstacles';
import { warningsOf } from '../hardware/warnings';
import { MANUAL } from '../reasons';
import type { Draft } from './draft';

// The manager has no part in these, so they take effect before its first round.

/** As `qm migrate` or `pct migrate` on a guest outside HA. */
export function moveGuest(draft: Draft, { id, node, relocate }: ChangeOf<'move-guest'>): void {
  const guest = outsideHa(draft, id);
  const [source, target] = [draft.nodes.get(guest.node), draft.nodes.get(node)];
  if (source === target) throw new Refusal('move-refused', `${id} is already on ${node}.`);
  for (const { name } of [source, target]) requireUp(draft, name, `${id} cannot move to ${node}`);

  const obstacles = obstaclesIn(draft);
  const arrival = relocate || guest.kind === 'ct' ? 'relocate' : 'migrate';
  const move: Move = {
    resource: id,
    from: source.name,
    to: node,
    action: guest.running ? arrival : 'offline',
    reason: MANUAL,
  };
  const failures = obstacles.toMove(guest, source.name, target, move.action === 'migrate');
  if (failures.length > 0) {
    draft.failedGuestMoves.push({ ...move, obstacles: failures });
    return;
  }
  const moved = { ...obstacles.inventory.afterMove(guest, node), node };
  const stoppers = guest.running ? obstacles.toStart(moved, target) : [];
  const warnings = guest.running ? warningsOf(obstacles.inventory, guest, source, target, arrival) : [];
  put(draft, { ...moved, running: guest.running && stoppers.length === 0 });
  draft.guestMoves.push({
    ...move,
    ...(stoppers.length > 0 && { obstacles: stoppers }),
    ...(warnings.length > 0 && { warnings }),
  });
}

export function setGuestState(draft: Draft, { id, state }: ChangeOf<'set-guest-state'>): void {
  const { paused: _ended, ...guest } = outsideHa(draft, id);
  if (state === 'started' && !guest.running) requireStart(draft, guest);
  put(draft, { ...guest, running: state === 'started' });
}

/** Proxmox hands `qm` and `pct` over to the manager, except for a resource that it is told to ignore. */
function outsideHa({ guests, resources, options }: Draft, id: string): Guest {
  const resource = resources.find(id);
  if (!resource) return guests.get(id);
  if (resource.state === 'ignored' || options.disarm === 'ignore') return resource;
  throw new Refusal('guest-in-ha', `${id} is an HA resource. Move, start and stop it as one.`);
}

function put({ guests, resources }: Draft, guest: Guest | ProxmoxResource): void {
  if ('status' in guest) resources.put(guest);
  else guests.put(guest);
}

function requireStart(draft: Draft, guest: Guest): void {
  requireUp(draft, guest.node, `${guest.id} cannot start`);
  const obstacles = obstaclesIn(draft).toStart(guest, draft.nodes.get(guest.node));
  if (obstacles.length === 0) return;
  const causes = obstacles.map(({ message }) => message).join(' ');
  throw new Refusal('cannot-start', `${guest.id} cannot start on ${guest.node}. ${causes}`);
}

function requireUp({ nodes }: Draft, name: string, failure: string): void {
  if (nodes.get(name).state === 'offline')
    throw new Refusal('node-offline', `${failure}: ${name} is offline.`);
}

function obstaclesIn(draft: Draft): Obstacles {
  return new Obstacles(Inventory.of(draft.base.infrastructure), (mapping, node) => {
    const all = [...draft.resources.toArray(), ...draft.guests.toArray()];
    return devicesTaken(
      mapping,
      all.filter((guest) => guest.running && guest.node === node),
    );
  });
}
