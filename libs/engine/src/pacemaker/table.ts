import { INFINITY } from '@berth/model';

/** A score for each node, by the node's index. */
export type Table = Int32Array;

/** The entry of a node that is not in a table. Like a ban, it is negative. */
export const ABSENT = -2 * INFINITY;

/** -INFINITY beats INFINITY, and either beats any number. */
export function addScores(a: number, b: number): number {
  if (a <= -INFINITY || b <= -INFINITY) return -INFINITY;
  if (a >= INFINITY || b >= INFINITY) return INFINITY;
  return Math.max(-INFINITY, Math.min(INFINITY, a + b));
}

/** Adds to an entry, which enters the table if it was not in it. */
export function addToEntry(table: Table, index: number, score: number): void {
  table[index] = table[index] === ABSENT ? score : addScores(table[index]!, score);
}

/** Hands out up to `count` tables of zeros. They share one buffer, since allocating each is slow. */
export function tableMaker(count: number, width: number): () => Table {
  const buffer = new ArrayBuffer(count * width * Int32Array.BYTES_PER_ELEMENT);
  let made = 0;
  return () => new Int32Array(buffer, made++ * width * Int32Array.BYTES_PER_ELEMENT, width);
}
