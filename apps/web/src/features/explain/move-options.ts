import { becauseOf, type MoveOption } from '@berth/model';

/** Whether the manager accepts the move, and the guest then runs. `relocate` restarts it instead of migrating it. */
export function isOpen({ blockers, obstacles, worksByRestart }: MoveOption, relocate = false): boolean {
  return blockers.length === 0 && (!obstacles || (relocate && worksByRestart === true));
}

export function whyClosed(option: MoveOption): string {
  const { blockers } = option;
  return blockers.length > 0 ? blockers.map(({ message }) => message).join(' ') : whyItFails(option);
}

export function whyItFails({ obstacles = [], worksByRestart }: MoveOption): string {
  return becauseOf(worksByRestart ? 'Moves here only by a restart' : 'Cannot move here', obstacles);
}
