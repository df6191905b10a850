import type { Reason, Trouble } from '@berth/model';
import { uniqBy } from 'es-toolkit';
import type { Board } from '../board';
import { exclusion } from '../choice';
import { excluded, NO_QUORUM, startFailed, unusable } from '../reasons';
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
      reasons:
        state === 'error' ? [...new Set(service.failedNodes)].map(startFailed) : obstacles(board, service),
    });
  }
  return troubles;
}

/** Why no node takes it. */
function obstacles(board: Board, service: Service): Reason[] {
  if (!board.quorate) return [NO_QUORUM];
  const causes = board.hosts.flatMap((host) => {
    const cause = host.usable && exclusion(board, service, host, 'best');
    return cause ? [{ host, cause }] : [];
  });
  // A location rule says the same of every node that it excludes.
  const distinct = uniqBy(causes, ({ host, cause }) => (cause === 'barred' ? host : cause));
  const reasons = distinct.map(({ host, cause }) => excluded(board, service, host, cause));
  return reasons.length > 0 || service.host.usable ? reasons : [unusable(service.host)];
}
