import loadHighs, { type Highs, type ModelData } from 'highs';
import type { Budget } from '../budget';

/** A sum of yes-or-no choices, each with a weight, that must stay within bounds. */
export interface Row {
  weights: Map<number, number>;
  least?: number;
  most: number;
}

export type Unsolved = 'infeasible' | 'timed-out';

/** HiGHS, for programs whose every variable is yes or no. */
export class Solver {
  private constructor(private readonly highs: Highs) {}

  static async load(): Promise<Solver> {
    return new Solver(await loadHighs());
  }

  /** Which variables are yes in a proven cheapest solution. One cut short by the budget does not count. */
  solve(costs: number[], rows: Row[], budget: Budget): boolean[] | Unsolved {
    if (budget.isSpent) return 'timed-out';
    const { optimal, infeasible, timeLimit } = this.highs.constants.modelStatus;
    return this.highs.withModel(this.encode(costs, rows), (model) => {
      model.options.set({
        output_flag: false,
        mip_rel_gap: 0,
        time_limit: Math.min(budget.secondsLeft, 1e6),
      });
      const { modelStatus } = model.run();
      if (modelStatus === optimal) return Array.from(model.getSolution().colValue, (value) => value > 0.5);
      if (modelStatus === infeasible) return 'infeasible';
      if (modelStatus === timeLimit) return 'timed-out';
      throw new Error(`HiGHS ended with model status ${modelStatus}.`);
    });
  }

  private encode(costs: number[], rows: Row[]): ModelData {
    const size = { numCols: costs.length, numRows: rows.length };
    const starts = [0];
    for (const { weights } of rows) starts.push(starts.at(-1)! + weights.size);
    return {
      ...size,
      colCost: costs,
      colLower: costs.map(() => 0),
      colUpper: costs.map(() => 1),
      integrality: costs.map(() => this.highs.constants.variableType.integer),
      rowLower: rows.map(({ least = -this.highs.infinity }) => least),
      rowUpper: rows.map(({ most }) => most),
      matrix: {
        ...size,
        format: 'csr',
        starts,
        indices: rows.flatMap(({ weights }) => [...weights.keys()]),
        values: rows.flatMap(({ weights }) => [...weights.values()]),
      },
    };
  }
}
