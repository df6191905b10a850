import { INFINITY } from '@berth/model';

/** A score for each node, by the node's index. */
export type ScoreTable = Int32Array;

/** The entry of a node that is not in a table. Like a ban, it is negative. */
export const ABSENT = -2 * INFINITY;

/** -INFINITY beats INFINITY, and either beats any number. */
export function addScores(a: number, b: number): number {
  if (a <= -INFINITY || b <= -INFINITY) return -INFINITY;
  if (a >= INFINITY || b >= INFINITY) return INFINITY;
  return Math.max(-INFINITY, Math.min(INFINITY, a + b));
}

/** Adds to an entry, which enters the table if it was not in it. */
export function addToEntry(table: ScoreTable, index: number, score: number): void {
  table[index] = table[index] === ABSENT ? score : addScores(table[index]!, score);
}

const TABLES_PER_BUFFER = 256;

/** Hands out tables of zeros. They share buffers, since allocating each is slow. */
export function tableMaker(width: number): () => ScoreTable {
  const bytes = width * Int32Array.BYTES_PER_ELEMENT;
  let buffer: ArrayBuffer;
  let made = 0;
  return () => {
    const slot = made++ % TABLES_PER_BUFFER;
    if (slot === 0) buffer = new ArrayBuffer(TABLES_PER_BUFFER * bytes);
    return new Int32Array(buffer, slot * bytes, width);
  };
}
