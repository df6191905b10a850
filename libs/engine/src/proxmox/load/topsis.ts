/** The four costs of a state of the cluster, in the order of a row in a cost matrix. */
export const COSTS = [
  { name: 'Average CPU load', weight: 1 / 18 },
  { name: 'Highest CPU load', weight: 2 / 18 },
  { name: 'Average memory load', weight: 5 / 18 },
  { name: 'Highest memory load', weight: 10 / 18 },
] as const;

/** Scores each row of costs between 0 and 1, by how much nearer it is to the ideal than to the worst. */
export function topsis(matrix: readonly number[]): number[] {
  const rows = matrix.length / COSTS.length;
  const toIdeal = Array<number>(rows).fill(0);
  const toWorst = Array<number>(rows).fill(0);

  COSTS.forEach(({ weight }, column) => {
    let [squares, ideal, worst] = [0, Infinity, -Infinity];
    for (let row = 0; row < rows; row++) {
      const cost = matrix[row * COSTS.length + column]!;
      squares += cost * cost;
      ideal = Math.min(ideal, cost);
      worst = Math.max(worst, cost);
    }
    const scale = weight / Math.sqrt(squares);
    for (let row = 0; row < rows; row++) {
      const cost = matrix[row * COSTS.length + column]!;
      toIdeal[row]! += square(scale * (cost - ideal));
      toWorst[row]! += square(scale * (cost - worst));
    }
  });

  return toWorst.map((squared, row) => {
    const total = Math.sqrt(squared) + Math.sqrt(toIdeal[row]!);
    return total < 1e-13 ? 0 : roundForTies(Math.sqrt(squared) / total);
  });
}

export const square = (value: number): number => value * value;

/** Ten decimals, so that alternatives which differ only by rounding error tie. */
export const roundForTies = (value: number): number => Math.round(value * 1e10) / 1e10;
