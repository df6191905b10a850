import { becauseOf, type Move, type Trouble } from '@berth/model';

/** What a chip says under its name: why the guest fails there, or what it may lose. */
export interface Remark {
  tone: 'bad' | 'warn';
  text: string;
}

const FAILURES = ['start-failed', 'move-failed', 'frozen', 'local-manager-stopped'];

export function remarkOn(
  trouble: Trouble | undefined,
  moves: readonly Move[],
  failedMove: Move | undefined,
): Remark | undefined {
  const failure = trouble?.reasons.findLast(({ code }) => FAILURES.includes(code));
  if (failure) return { tone: 'bad', text: failure.message };
  if (failedMove)
    return { tone: 'bad', text: becauseOf(`Cannot move to ${failedMove.to}`, failedMove.obstacles ?? []) };
  const warnings = moves.flatMap((move) => (move.obstacles ? [] : (move.warnings ?? [])));
  return warnings.length > 0
    ? { tone: 'warn', text: warnings.map(({ message }) => message).join(' ') }
    : undefined;
}
