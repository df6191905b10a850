import type { Place, Placement } from '@berth/model';
import type { Board } from '../board';
import type { Service } from '../service';

export function placementOf(board: Board): Placement {
  const placement: Placement = {};
  for (const service of board.services) {
    placement[service.id] = { nodes: [service.host.name], state: stateOf(board, service) };
  }
  return placement;
}

export function stateOf({ quorate }: Board, service: Service): Place['state'] {
  const { phase } = service;
  if (phase === 'ignored' || phase === 'error') return phase;
  if (!quorate) return service.requested === 'started' ? 'stranded' : 'stopped';
  if (phase === 'recovery') return 'stranded';
  if (phase === 'started' && service.host.state === 'offline') return 'stranded';
  return phase === 'started' || service.upOn ? 'running' : 'stopped';
}
