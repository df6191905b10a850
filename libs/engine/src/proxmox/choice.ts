import type { Board } from './board';
import type { Host } from './host';
import { FORBIDDEN, type Bundle, type Separation } from './rules/constraints';
import type { Service } from './service';

/** `stay` leaves a service where it is if it may; `best` and `next` choose afresh, `next` after a failed start. */
export type Mode = 'stay' | 'best' | 'next';

export type Exclusion = 'unusable' | 'forbidden' | 'outranked' | 'failed' | 'barred';

export interface Choice {
  host: Host;
  basis: 'no-failback' | 'votes' | 'maintenance-node' | 'current' | 'load';
}

/** The manager's choice of a node, or null where it has none. */
export function choose(board: Board, service: Service, mode: Mode): Choice | null {
  const current = service.host;
  if (mode === 'stay' && !service.failback && mayRemain(board, service)) {
    return { host: current, basis: 'no-failback' };
  }

  const { bundle } = service.ties;
  const voted = bundle && mostVoted(board, service, bundle, mode);
  if (voted) return barrier(board, service, voted) ? null : { host: voted, basis: 'votes' };

  const home = service.maintenanceNode === null ? undefined : board.hosts.find(isHomeOf(service));
  if (home && !exclusion(board, service, home, mode)) return { host: home, basis: 'maintenance-node' };

  if (mode === 'stay' && !exclusion(board, service, current, mode))
    return { host: current, basis: 'current' };

  const best = leastLoaded(board, service, mode);
  return best && { host: best, basis: 'load' };
}

/** The first thing that keeps a host from being a candidate. A lower priority is never a fallback. */
export function exclusion(board: Board, service: Service, host: Host, mode: Mode): Exclusion | null {
  if (!host.usable) return 'unusable';
  const priority = board.priority(service, host);
  if (priority === FORBIDDEN) return 'forbidden';
  if (priority < board.topPriority(service)) return 'outranked';
  if (mode === 'next' && service.failedNodes.includes(host.name)) return 'failed';
  return barrier(board, service, host) ? 'barred' : null;
}

/** The first separate partner that occupies a host. */
export function barrier({ services }: Board, service: Service, host: Host): Separation | undefined {
  for (const separation of service.ties.separations) {
    if (services[separation.partner]!.occupies(host)) return separation;
  }
  return undefined;
}

const isHomeOf = (service: Service) => (host: Host) => host.name === service.maintenanceNode;

function mayRemain(board: Board, service: Service): boolean {
  const { host } = service;
  if (!host.usable || board.priority(service, host) === FORBIDDEN) return false;
  return board.votes.count(service, host) > 0 || !barrier(board, service, host);
}

/** The first by name on a tie. */
function mostVoted(board: Board, service: Service, bundle: Bundle, mode: Mode): Host | null {
  let winner: Host | null = null;
  let most = 0;
  for (const host of board.votes.hostsOf(bundle)) {
    const votes = board.votes.count(service, host);
    if (votes < most || (votes === most && (!winner || winner.index < host.index))) continue;
    const cause = exclusion(board, service, host, mode);
    if (cause && (cause !== 'barred' || board.release.barsBeforeVotes)) continue;
    winner = host;
    most = votes;
  }
  return winner;
}

/** A lone candidate needs no scores. */
function leastLoaded(board: Board, service: Service, mode: Mode): Host | null {
  const { scheduler } = board;
  const sign = scheduler.better === 'higher' ? 1 : -1;
  let best: Host | null = null;
  let scores: ArrayLike<number> | undefined;
  for (const host of board.usableHosts) {
    if (scores && sign * (scores[host.index]! - scores[best!.index]!) <= 0) continue;
    if (exclusion(board, service, host, mode)) continue;
    if (best) scores ??= scheduler.scores(service);
    if (!best || sign * (scores![host.index]! - scores![best.index]!) > 0) best = host;
  }
  return best;
}
