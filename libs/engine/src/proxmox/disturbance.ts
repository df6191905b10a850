import type { Board } from './board';
import type { Service } from './service';

/**
 * The services for which something has changed since a board that was at rest. Undefined stands for all:
 * a new rule, option or usable host may bear on any of them.
 */
export function disturbedSince(rested: Board, board: Board): Service[] | undefined {
  if (board.constraints !== rested.constraints || board.cluster.options !== rested.cluster.options)
    return undefined;
  const isChanged = board.hosts.map(({ index, state, fenced, mode, acts }) => {
    const earlier = rested.hosts[index]!;
    return (
      state !== earlier.state || fenced !== earlier.fenced || mode !== earlier.mode || acts !== earlier.acts
    );
  });
  if (board.hosts.some(({ index, usable }) => usable && isChanged[index])) return undefined;
  return board.services.filter(
    (service, index) =>
      isChanged[service.host.index] ||
      service.target !== null ||
      service.resource !== rested.services[index]!.resource ||
      board.topPriority(service) !== rested.topPriority(service),
  );
}
