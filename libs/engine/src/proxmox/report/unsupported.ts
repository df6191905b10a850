import { listOf, type Unsupported } from '@berth/model';
import type { Board } from '../board';

export function unsupportedOf(board: Board): Unsupported[] {
  return [...board.constraints.unsupported, ...unknownSizes(board)];
}

function unknownSizes({ cluster, hosts, services }: Board): Unsupported[] {
  const { scheduler } = cluster.options;
  if (scheduler === 'basic') return [];
  const isUnsized = ({ cpus, memory }: { cpus: number | null; memory: number | null }): boolean =>
    cpus === null || memory === null;
  const nodes = hosts.filter(({ usable, node }) => usable && isUnsized(node)).map(({ name }) => name);
  const resources = [
    ...services.filter(
      ({ resource }) => isUnsized(resource) && (resource.running || resource.state !== 'ignored'),
    ),
    ...cluster.guests.filter((guest) => guest.running && isUnsized(guest)),
  ].map(({ id }) => id);
  if (nodes.length + resources.length === 0) return [];
  const message =
    `The ${scheduler} scheduler decides by size, which is unknown for ${listOf([...nodes, ...resources])}. ` +
    'Import the output of /cluster/resources, or enter the sizes.';
  return [{ code: 'unknown-sizes', message, resources }];
}
