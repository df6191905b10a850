import type { Simulation } from '@berth/engine';
import { countOf, isTooFull, LIMITS } from '@berth/model';
import { compact, difference } from 'es-toolkit';
import type { Context } from '../context';
import { nodesUp } from '../nodes';
import type { Instruction } from '../plan';
import { failureSimulator, type SimulatedFailure } from '../resilience/scenario';
import { combinations, countCombinations } from '../sets';
import { beyondHelp, fullDespiteRoom, stalledCeph, type Obstacle } from './obstacle';
import { evenOut, isFullOverall } from './rebalance';

export interface NewNodes extends Instruction {
  names: string[];
}

export type SearchResult =
  | { kind: 'found'; nodes: NewNodes; moves: Instruction[]; end: Simulation; isSized: boolean }
  | { kind: 'useless' }
  | { kind: 'cut-short'; atLeast: number };

/** Adds one node after another until every failure leaves the resources running, and no node past `level`. */
export class CapacitySearch {
  private readonly found: Obstacle[] = [];
  private stall: Obstacle | undefined;
  /** The failure that went badly last is the likeliest to do so again. */
  private suspect: string[] | undefined;

  constructor(
    private readonly settled: Simulation,
    private readonly goal: { failures: number; level: number },
    private readonly newNodes: (count: number) => NewNodes,
    private readonly context: Context,
  ) {}

  /** What no node helps with. The search goes on for the rest. */
  get obstacles(): Obstacle[] {
    return compact([...this.found, this.stall]);
  }

  run(): SearchResult {
    let count = 0;
    while (this.settled.cluster.nodes.length + count <= LIMITS.nodes) {
      const result = this.tryWith(this.newNodes(count));
      if (result === 'timed-out') break;
      if (typeof result === 'object') return result;
      count = result === 'too-few' ? count + 1 : 0;
    }
    return { kind: 'cut-short', atLeast: count };
  }

  private tryWith(nodes: NewNodes): SearchResult | 'too-few' | 'fewer-may-do' | 'timed-out' {
    let state = this.settled.step(nodes.changes, { now: this.context.now }).next;
    const moves: Instruction[] = [];
    while (moves.length < LIMITS.stepsPerRequest / 2) {
      const weakness = this.findWeakness(state, nodes.names.length);
      if (weakness === 'timed-out') return weakness;
      if ('isSized' in weakness)
        return { kind: 'found', nodes, moves, end: state, isSized: weakness.isSized };
      const { scenario } = weakness;
      this.suspect = scenario.nodes;
      if (scenario.grade === 'loses-quorum') return 'too-few';

      const down = this.downIn(weakness);
      if (down.length > 0) {
        const obstacle = beyondHelp(weakness, down, nodes.names);
        if (obstacle) this.found.push(obstacle);
        return obstacle ? 'fewer-may-do' : 'too-few';
      }
      if (isFullOverall(weakness, this.goal.level)) return 'too-few';
      const evened = evenOut(state, compact([scenario.peak?.node, ...scenario.nodes]), this.context);
      if (!evened) {
        const obstacle = fullDespiteRoom(weakness, nodes.names);
        if (obstacle) this.found.push(obstacle);
        return obstacle ? { kind: 'useless' } : 'too-few';
      }
      moves.push(evened.move);
      state = evened.end;
    }
    return 'too-few';
  }

  private findWeakness(
    state: Simulation,
    added: number,
  ): SimulatedFailure | { isSized: boolean } | 'timed-out' {
    const { budget } = this.context;
    const fail = failureSimulator(state, this.context, this.goal.level);
    const up = nodesUp(state.cluster);
    const size = Math.min(this.goal.failures, up.length);
    const total = countCombinations(up.length, size);
    const isSuspect = this.suspect?.length === size && difference(this.suspect, up).length === 0;
    let [done, isSized] = [0, true];
    for (const candidates of [isSuspect ? [this.suspect!] : [], combinations(up, size)]) {
      for (const nodes of candidates) {
        if (budget.isSpent) return 'timed-out';
        budget.report({
          stage: `Trying ${countOf(added, 'further node')}`,
          done: Math.min(done++, total),
          total,
        });
        const failure = fail(nodes);
        const { grade, fit } = failure.scenario;
        if (grade === 'loses-quorum' || this.downIn(failure).length > 0 || isTooFull(fit)) return failure;
        this.stall ??= stalledCeph(failure);
        isSized &&= fit === 'fits';
      }
    }
    return { isSized };
  }

  private downIn({ scenario: { stranded, failed, accepted } }: SimulatedFailure): string[] {
    const down = [...stranded, ...failed];
    return down.length === 0
      ? down
      : difference(down, [...accepted, ...this.found.flatMap(({ resources }) => resources)]);
  }
}
