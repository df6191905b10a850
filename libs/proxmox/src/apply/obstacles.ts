import type { Change, Edit, Guest, Objection, ProxmoxNode } from '@berth/model';
import { isEqual } from 'es-toolkit';
import type { ProxmoxDiff } from './step';

/** A change that neither a request nor a command can make. */
export interface Obstacle extends Objection {
  /** The preview supposes a failure, so a real cluster does not come to its result. */
  isFailure?: true;
}

const simulated = (event: string): Obstacle => ({
  code: 'simulated-event',
  message: `${event} is only simulated, and is never sent to a cluster.`,
});

const failure = (subject: string): Obstacle => ({
  ...simulated(`The failure of ${subject}`),
  isFailure: true,
});

const outsideHa = (what: string): Obstacle => ({
  code: 'not-sendable',
  message: `${what} is not part of the HA configuration. Do that in Proxmox.`,
});

export function obstaclesTo(changes: readonly Change[], diff: ProxmoxDiff): Obstacle[] {
  const shutDown = new Set(changes.flatMap((change) => (change.op === 'shut-down-node' ? change.node : [])));
  const guestsBefore = new Map<string, Guest>();
  const guestsAfter = new Map<string, Guest>();
  for (const { before, after } of [...diff.resources, ...diff.guests]) {
    if (before) guestsBefore.set(before.id, before);
    if (after) guestsAfter.set(after.id, after);
  }
  return [
    ...changes.flatMap((change) => (change.op === 'fail-resource' ? failure(change.resource) : [])),
    ...diff.nodes.flatMap((edit) => nodeObstacles(edit, shutDown)),
    ...[...new Set([...guestsBefore.keys(), ...guestsAfter.keys()])].flatMap((id) =>
      guestObstacles(id, { before: guestsBefore.get(id), after: guestsAfter.get(id) }),
    ),
    ...optionObstacles(diff),
  ];
}

function differ<Item>({ before, after }: Edit<Item>, keys: (keyof Item)[]): boolean {
  return keys.some((key) => !isEqual(before?.[key], after?.[key]));
}

function nodeObstacles({ before, after }: Edit<ProxmoxNode>, shutDown: Set<string>): Obstacle[] {
  if (!before || !after) return [outsideHa(`Adding or removing the node ${(before ?? after)?.name}`)];
  const { name, state } = after;
  const resized = differ({ before, after }, ['votes', 'cpus', 'memory']);
  const obstacles = resized ? [outsideHa(`Changing the votes or size of ${name}`)] : [];
  if (state === before.state || shutDown.has(name) || before.shuttingDown) return obstacles;
  if (state === 'offline') return [...obstacles, failure(name)];
  return before.state === 'offline' ? [...obstacles, simulated(`The return of ${name}`)] : obstacles;
}

function guestObstacles(id: string, edit: Edit<Guest>): Obstacle[] {
  if (!edit.before || !edit.after) return [outsideHa(`Creating or deleting the guest ${id}`)];
  const altered = differ(edit, ['name', 'tags', 'pool', 'cpus', 'memory']);
  return altered ? [outsideHa(`Changing the name, tags, pool or size of ${id}`)] : [];
}

function optionObstacles({ options = {} }: ProxmoxDiff): Obstacle[] {
  const message =
    'use-location-rules follows what the cluster has. Proxmox converts groups to rules by itself, ' +
    'once every node runs release 9, is online and is out of maintenance. So this step has no commands.';
  return [
    ...(differ(options, ['use-location-rules']) ? [{ code: 'not-sendable', message }] : []),
    ...(differ(options, ['quorum-device-votes']) ? [outsideHa('Changing the quorum device')] : []),
    ...(differ(options, ['release']) ? [outsideHa('Changing the release')] : []),
    ...(differ(options, ['quorum-device-connected'])
      ? [simulated('The loss or return of the quorum device')]
      : []),
  ];
}
