/** The four costs of a state of the cluster, in the order of a row in a cost matrix. */
export const COSTS = [
  { name: 'Average CPU load', weight: 1 / 18 },
  { name: 'Highest CPU load', weight: 2 / 18 },
  { name: 'Average memory load', weight: 5 / 18 },
  { name: 'Highest memory load', weight: 10 / 18 },
] as const;

/** Scores each row of costs between 0 and 1, by how much nearer it is to the ideal than to the worst. */
export function topsis(matrix: Float64Array): number[] {
  const columns = COSTS.map(({ weight }, column) => describeColumn(matrix, column, weight));
  const scores: number[] = [];
  for (let cell = 0; cell < matrix.length;) {
    let toIdeal = 0;
    let toWorst = 0;
    for (let column = 0; column < columns.length; column++) {
      const { scale, ideal, worst } = columns[column]!;
      const cost = matrix[cell++]!;
      toIdeal += square(scale * (cost - ideal));
      toWorst += square(scale * (cost - worst));
    }
    const total = Math.sqrt(toWorst) + Math.sqrt(toIdeal);
    scores.push(total < 1e-13 ? 0 : roundForTies(Math.sqrt(toWorst) / total));
  }
  return scores;
}

interface Column {
  /** Normalizes a cost, and weighs it. */
  scale: number;
  ideal: number;
  worst: number;
}

function describeColumn(matrix: Float64Array, column: number, weight: number): Column {
  let squares = 0;
  let ideal = Infinity;
  let worst = -Infinity;
  for (let cell = column; cell < matrix.length; cell += COSTS.length) {
    const cost = matrix[cell]!;
    squares += cost * cost;
    if (cost < ideal) ideal = cost;
    if (cost > worst) worst = cost;
  }
  return { scale: weight / Math.sqrt(squares), ideal, worst };
}

export const square = (value: number): number => value * value;

/** Ten decimals, so that alternatives which differ only by rounding error tie. */
export const roundForTies = (value: number): number => Math.round(value * 1e10) / 1e10;
