import type { MoveOption, Reason } from '@berth/model';
import type { Arrival } from '../simulation';
import type { Board } from './board';
import { exclusion } from './choice';
import type { Host } from './host';
import { DISARMED, excluded, localManagerStopped, NO_QUORUM, retried, separated, unusable } from './reasons';
import type { Service } from './service';

const IMMOVABLE: Partial<Record<Service['phase'], string>> = {
  error: 'It is in error. Disable it, then start it again.',
  recovery: 'It is stranded, and waits for recovery.',
  ignored: 'The manager ignores it.',
  freeze: "It is frozen until its node's local manager is active again.",
};

/** Every reason for which the manager refuses to move a service to a host. */
export function blockers(board: Board, service: Service, target: Host): Reason[] {
  if (!board.quorate) return [NO_QUORUM];
  if (board.isDisarmed) return [DISARMED];
  if (service.host.node.localManagerStopped) return [localManagerStopped(service.host)];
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
  return board.hosts.map((host) => {
    const option: MoveOption = { node: host.name, blockers: blockers(board, service, host), along: [] };
    if (service.hasFailedMove && option.blockers.length === 0) option.blockers.push(retried(service.target!));
    if (host === service.host) return option;
    const movers = [service, ...companions(board, service, host)];
    const gather = (find: (mover: Service) => Reason[]): Reason[] =>
      movers.flatMap((mover) => (mover === service ? find(mover) : find(mover).map(ofPartner(mover))));
    const obstaclesBy = (arrival: Arrival): Reason[] =>
      gather((mover) => obstaclesTo(board, mover, host, arrival));
    const obstacles = obstaclesBy('migrate');
    const warnings = gather((mover) => warningsOn(board, mover, host));
    return {
      ...option,
      along: movers.slice(1).map(({ id }) => id),
      ...(obstacles.length > 0 && { obstacles }),
      ...(obstacles.length > 0 && obstaclesBy('relocate').length === 0 && { worksByRestart: true }),
      ...(warnings.length > 0 && { warnings }),
    };
  });
}

/** A guest that is to stay stopped only has to get there. */
function obstaclesTo({ checks }: Board, service: Service, target: Host, arrival: Arrival): Reason[] {
  if (service.requested === 'started')
    return checks.obstaclesFor(service, target, service.upOn ? arrival : 'relocate');
  return checks.hardware.toMove(service.resource, service.host.name, target.node, false);
}

function warningsOn({ checks }: Board, service: Service, target: Host): Reason[] {
  if (service.requested === 'started') return checks.warningsFor(service, target, 'migrate');
  return checks.hardware.toStart(checks.inventory.afterMove(service.resource, target.name), target.node);
}

const ofPartner =
  ({ id }: Service) =>
  (reason: Reason): Reason => ({ ...reason, message: `${id} moves with it. ${reason.message}`, partner: id });
