import type { Simulation } from '@berth/engine';
import { partition } from 'es-toolkit';
import type { Context } from '../context';
import { workingMoves } from '../guests/moves';
import { MANAGER_TRAITS } from '../managers';
import type { Instruction } from '../plan';
import { troublesOf } from '../troubles';
import type { Scope } from './scope';

/** A state is kept as the way to it: a large cluster's simulations would fill the memory. */
type Path = Instruction[];

/** The members in trouble and those in their way, or else all the others. */
type Movers = 'likely' | 'others';

/** A breadth-first search over every manual move that would work. */
export class MoveSearch {
  private readonly seen = new Set<string>();

  constructor(
    private readonly start: Simulation,
    private readonly scope: Scope,
    private readonly context: Context,
  ) {}

  /** The fewest moves that rescue the scope, if `longest` or fewer do. */
  shortest(longest: number): Path | 'none' | 'timed-out' {
    const { budget } = this.context;
    this.isNew(this.start, []);
    let frontier: Path[] = [[]];
    for (let length = 1; length <= longest && frontier.length > 0; length++) {
      const reached: Path[] = [];
      for (const movers of ['likely', 'others'] as const) {
        for (const [index, path] of frontier.entries()) {
          const done = movers === 'likely' ? index : frontier.length + index;
          budget.report({ stage: `Trying plans of ${length} moves`, done, total: 2 * frontier.length });
          const found = this.extend(path, movers, length < longest ? reached : undefined);
          if (found) return found;
        }
      }
      frontier = reached;
    }
    return 'none';
  }

  private extend(path: Path, movers: Movers, reached?: Path[]): Path | 'timed-out' | undefined {
    const { now, budget } = this.context;
    const from = path.reduce((state, { changes }) => state.step(changes, { now }).next, this.start);
    for (const resource of this.pick(from, movers)) {
      for (const move of workingMoves(from, resource)) {
        if (budget.isSpent) return 'timed-out';
        const { next, outcome } = from.step(move.changes, { now });
        const longer = [...path, move];
        if (this.scope.isRescued(next, outcome.settles)) return longer;
        if (reached && this.isNew(next, longer)) reached.push(longer);
      }
    }
    return undefined;
  }

  private pick(state: Simulation, movers: Movers): string[] {
    const involved = new Set(
      troublesOf(state).flatMap(({ resource, reasons }) => [
        resource,
        ...reasons.map(({ partner }) => partner),
      ]),
    );
    const [likely, others] = partition(this.scope.members, (id) => involved.has(id));
    return movers === 'likely' ? likely : others;
  }

  private isNew(state: Simulation, path: Path): boolean {
    const placement = state.placement();
    const places = this.scope.members.map((id) => placement[id]?.nodes.join());
    const pins = MANAGER_TRAITS[state.cluster.manager].movesLeaveConstraints
      ? new Set(path.map(({ text }) => text))
      : [];
    const key = [...places, ...[...pins].sort()].join('\n');
    return this.seen.size < this.seen.add(key).size;
  }
}
