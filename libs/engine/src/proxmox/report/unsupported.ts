import { listOf, type Unsupported } from '@berth/model';
import type { Board } from '../board';

export function unsupportedOf(board: Board): Unsupported[] {
  return [...board.constraints.unsupported, ...assumedPlaces(board), ...unknownSizes(board)];
}

function assumedPlaces({ roster: { guessed: resources } }: Board): Unsupported[] {
  if (resources.length === 0) return [];
  const message =
    `The node of ${listOf(resources)} is a guess. ` +
    'Import the files again with the output of /cluster/resources, or delete a resource whose guest is gone.';
  return [{ code: 'assumed-placement', message, resources }];
}

function unknownSizes({ cluster, hosts, services }: Board): Unsupported[] {
  const { scheduler } = cluster.options;
  if (scheduler === 'basic') return [];
  const isUnsized = ({ cpus, memory }: { cpus: number | null; memory: number | null }): boolean =>
    cpus === null || memory === null;
  const nodes = hosts.filter(({ usable, node }) => usable && isUnsized(node)).map(({ name }) => name);
  const resources = [
    ...services.filter(({ footprint, upOn, phase }) => isUnsized(footprint) && (upOn || phase !== 'ignored')),
    ...cluster.guests.filter((guest) => guest.running && isUnsized(guest)),
  ].map(({ id }) => id);
  if (nodes.length + resources.length === 0) return [];
  const message =
    `The ${scheduler} scheduler decides by size, which is unknown for ${listOf([...nodes, ...resources])}. ` +
    'Import the output of /cluster/resources, or enter the sizes.';
  return [{ code: 'unknown-sizes', message, resources }];
}
