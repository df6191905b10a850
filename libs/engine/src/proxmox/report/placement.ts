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

export function stateOf({ quorate, isDisarmed }: Board, service: Service): Place['state'] {
  const { phase, upOn, host } = service;
  if (phase === 'ignored' || phase === 'error') return phase;
  if (phase === 'recovery' && quorate) return 'stranded';
  const isUp = upOn !== null && host.state !== 'offline' && (quorate || isDisarmed);
  if (isUp) return 'running';
  const staysDown = !quorate || isDisarmed || !host.acts || phase === 'freeze' || service.hasFailedMove;
  if (staysDown) return service.requested === 'started' ? 'stranded' : 'stopped';
  return phase === 'started' ? 'running' : 'stopped';
}
