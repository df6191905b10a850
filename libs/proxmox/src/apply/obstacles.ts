import type { Change, Edit, Guest, Objection, ProxmoxNode } from '@berth/model';
import { isEqual } from 'es-toolkit';
import { maintenanceCommand } from './commands';
import type { ProxmoxDiff } from './proxmox-diff';

/** A change that Proxmox's HA API cannot make. Some have a command that does. */
export interface Obstacle extends Objection {
  command?: string;
}

const simulated = (event: string): Obstacle => ({
  code: 'simulated-event',
  message: `${event} is only simulated, and is never sent to a cluster.`,
});

const outsideHa = (what: string): Obstacle => ({
  code: 'not-sendable',
  message: `${what} is not part of the HA configuration. Do that in Proxmox.`,
});

export function obstaclesTo(changes: readonly Change[], diff: ProxmoxDiff): Obstacle[] {
  const guestsBefore = new Map<string, Guest>();
  const guestsAfter = new Map<string, Guest>();
  for (const { before, after } of [...diff.resources, ...diff.guests]) {
    if (before) guestsBefore.set(before.id, before);
    if (after) guestsAfter.set(after.id, after);
  }
  return [
    ...changes.flatMap((change) =>
      change.op === 'fail-resource' ? simulated(`The failure of ${change.resource}`) : [],
    ),
    ...diff.nodes.flatMap(nodeObstacles),
    ...[...new Set([...guestsBefore.keys(), ...guestsAfter.keys()])].flatMap((id) =>
      guestObstacles(id, { before: guestsBefore.get(id), after: guestsAfter.get(id) }),
    ),
    ...optionObstacles(diff),
  ];
}

function differ<Item>({ before, after }: Edit<Item>, keys: (keyof Item)[]): boolean {
  return keys.some((key) => !isEqual(before?.[key], after?.[key]));
}

function nodeObstacles({ before, after }: Edit<ProxmoxNode>): Obstacle[] {
  if (!before || !after) return [outsideHa(`Adding or removing the node ${(before ?? after)?.name}`)];
  const { name, state } = after;
  const resized = differ({ before, after }, ['votes', 'cpus', 'memory']);
  const obstacles = resized ? [outsideHa(`Changing the votes or size of ${name}`)] : [];
  if (state === before.state) return obstacles;
  if (state === 'offline') return [...obstacles, simulated(`The failure of ${name}`)];
  if (before.state === 'offline') return [...obstacles, simulated(`The return of ${name}`)];
  const command = maintenanceCommand(name, state === 'maintenance');
  const message = `Proxmox's API cannot switch maintenance. Run this on a node: ${command}`;
  return [...obstacles, { code: 'command-only', message, command }];
}

function guestObstacles(id: string, edit: Edit<Guest>): Obstacle[] {
  if (!edit.before || !edit.after) return [outsideHa(`Creating or deleting the guest ${id}`)];
  const altered = differ(edit, ['name', 'tags', 'pool', 'cpus', 'memory']);
  return altered ? [outsideHa(`Changing the name, tags, pool or size of ${id}`)] : [];
}

function optionObstacles({ options = {} }: ProxmoxDiff): Obstacle[] {
  const message =
    'use-location-rules follows what the cluster has. Proxmox converts groups to rules by itself, ' +
    'once every node runs release 9, is online and is out of maintenance.';
  return [
    ...(differ(options, ['use-location-rules']) ? [{ code: 'not-sendable', message }] : []),
    ...(differ(options, ['quorum-device-votes']) ? [outsideHa('Changing the quorum device')] : []),
  ];
}
