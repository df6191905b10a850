import type { MoveOption, Reason } from '@berth/model';
import type { Board } from './board';
import { exclusion } from './choice';
import type { Host } from './host';
import { excluded, NO_QUORUM, separated, unusable } from './reasons';
import type { Service } from './service';

const IMMOVABLE: Partial<Record<Service['phase'], string>> = {
  error: 'It is in error. Disable it, then start it again.',
  recovery: 'It is stranded, and waits for recovery.',
  ignored: 'The manager ignores it.',
};

/** Every reason for which the manager refuses to move a service to a host. */
export function blockers(board: Board, service: Service, target: Host): Reason[] {
  if (!board.quorate) return [NO_QUORUM];
  const immovable = IMMOVABLE[service.phase];
  if (immovable) return [{ code: 'not-movable', message: immovable }];
  if (target === service.host)
    return [{ code: 'already-there', message: `It is already on ${target.name}.` }];
  if (!target.usable) return [unusable(target)];

  // Unlike in a choice, a partner blocks its node even while it is stopped.
  const partners = service.ties.separations.filter(({ partner }) => {
    const { host, phase } = board.services[partner]!;
    return host === target && phase !== 'ignored';
  });
  const cause = exclusion(board, service, target, 'best');
  const bouncesBack = cause === 'forbidden' || (cause === 'outranked' && service.failback);
  return [
    ...(bouncesBack ? [excluded(board, service, target, cause)] : []),
    ...partners.map((separation) => separated(board, separation, target)),
  ];
}

/** The together partners that get the same command, running or not. */
export function companions({ services }: Board, service: Service, target: Host): Service[] {
  return (service.ties.bundle?.members ?? [])
    .map((index) => services[index]!)
    .filter((partner) => partner !== service && partner.host !== target && !IMMOVABLE[partner.phase]);
}

export function moveOptions(board: Board, service: Service): MoveOption[] {
  return board.hosts.map((host) => ({
    node: host.name,
    blockers: blockers(board, service, host),
    along: host === service.host ? [] : companions(board, service, host).map(({ id }) => id),
  }));
}
