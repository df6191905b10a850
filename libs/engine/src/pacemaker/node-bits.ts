export const ALL_NODES = -1;

/** A set of node indexes as one number, for a quick first look. Beyond 32 nodes, several share a bit. */
export function bitsOf(nodes: readonly number[]): number {
  let bits = 0;
  for (const node of nodes) bits |= 1 << (node % 32);
  return bits;
}
