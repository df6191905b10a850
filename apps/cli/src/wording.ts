import { listOf, type Cluster, type Conflict, type Reason, type Trouble } from '@berth/model';

export type Label = (id: string) => string;

export const TROUBLES: Record<Trouble['kind'], string> = {
  stranded: 'stranded',
  error: 'in error',
  'on-maintenance-node': 'left on a node in maintenance',
};

export function sentences(reasons: Reason[]): string {
  return reasons.map(({ message }) => message).join(' ');
}

export function troubleLine({ resource, kind, node, reasons }: Trouble, label: Label): string {
  const place = node === null ? '' : kind === 'on-maintenance-node' ? `, ${node}` : ` on ${node}`;
  return `${label(resource)} is ${TROUBLES[kind]}${place}. ${sentences(reasons)}`.trim();
}

export function conflictLine({ rules, message, fix }: Conflict): string {
  return `The manager drops ${listOf(rules)}. ${message} ${fix}`;
}

/** An id, with the name of its guest where there is one. */
export function labeller(cluster: Cluster): Label {
  const guests = 'guests' in cluster ? [...cluster.resources, ...cluster.guests] : [];
  const names = new Map(guests.map(({ id, name }) => [id, name]));
  return (id) => (names.get(id) ? `${id} (${names.get(id)})` : id);
}
