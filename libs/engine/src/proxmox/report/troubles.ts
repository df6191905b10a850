import { withObstacles, type Reason, type Trouble } from '@berth/model';
import { uniqBy } from 'es-toolkit';
import type { Board } from '../board';
import { exclusion } from '../choice';
import {
  cannotStart,
  DISARMED,
  excluded,
  frozen,
  localManagerStopped,
  NO_QUORUM,
  retried,
  startFailed,
  unusable,
} from '../reasons';
import type { Service } from '../service';
import { stateOf } from './placement';

export function troublesOf(board: Board): Trouble[] {
  const troubles: Trouble[] = [];
  for (const service of board.services) {
    const state = stateOf(board, service);
    const isLeftBehind = state === 'running' && service.host.state === 'maintenance';
    if (state !== 'stranded' && state !== 'error' && !isLeftBehind) continue;
    troubles.push({
      resource: service.id,
      kind: state === 'running' ? 'on-maintenance-node' : state,
      node: service.host.name,
      reasons: state === 'error' ? failedStarts(board, service) : whyItStays(board, service),
    });
  }
  return troubles;
}

function failedStarts({ checks, roster, hosts }: Board, { failedNodes, resource }: Service): Reason[] {
  return [...new Set(failedNodes)].map((name) => {
    const host = hosts[roster.nodeIndex.get(name) ?? -1];
    const obstacles = host ? checks.hardware.toStart(resource, host.node) : [];
    return obstacles.length > 0 ? withObstacles(cannotStart(name), obstacles) : startFailed(name);
  });
}

function whyItStays(board: Board, service: Service): Reason[] {
  const { phase, host, target, upOn, resource } = service;
  if (!board.quorate) return [NO_QUORUM];
  if (phase === 'freeze') return [frozen(board, host)];
  if (target && service.hasFailedMove) {
    const obstacles = board.checks.hardware.toMove(resource, host.name, target.node, upOn !== null);
    return [withObstacles(retried(target), obstacles)];
  }
  if (board.isDisarmed && phase !== 'recovery') return [DISARMED];
  if (host.state !== 'offline' && !host.acts) return [localManagerStopped(host)];
  return exclusions(board, service);
}

/** Why no node takes it. */
function exclusions(board: Board, service: Service): Reason[] {
  const causes = board.hosts.flatMap((host) => {
    const cause = host.usable && exclusion(board, service, host, 'best');
    return cause ? [{ host, cause }] : [];
  });
  // A location rule says the same of every node that it excludes.
  const distinct = uniqBy(causes, ({ host, cause }) => (cause === 'barred' ? host : cause));
  const reasons = distinct.map(({ host, cause }) => excluded(board, service, host, cause));
  return reasons.length > 0 || service.host.usable ? reasons : [unusable(service.host)];
}
