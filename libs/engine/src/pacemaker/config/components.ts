import type { Colocation, Order, ResourceSpec } from './spec';

/** Resources that constraints join, directly or not. Others bear on them only through the load of the nodes. */
export interface Component {
  index: number;
  /** In document order, with all members and instances. */
  specs: ResourceSpec[];
  /** It has a clone or a colocation by node attribute, so every node bears on where it goes. */
  spansNodes: boolean;
}

/** Divides the resources into components, and tells each its own. */
export function findComponents(
  specs: ResourceSpec[],
  colocations: Colocation[],
  orders: Order[],
): Component[] {
  const joinedTo = specs.map(({ top }) => top.index);
  const find = (start: number): number => {
    let index = start;
    while (joinedTo[index] !== index) index = joinedTo[index] = joinedTo[joinedTo[index]!]!;
    return index;
  };
  const join = (a: ResourceSpec, b: ResourceSpec): void => {
    const [one, other] = [find(a.index), find(b.index)];
    joinedTo[Math.max(one, other)] = Math.min(one, other);
  };
  for (const { dependent, primary } of colocations) join(dependent, primary);
  for (const { firsts, second } of orders) for (const first of firsts) join(first, second);

  const components: Component[] = [];
  for (const spec of specs) {
    const first = specs[find(spec.index)]!;
    if (first === spec)
      components.push((spec.component = { index: components.length, specs: [spec], spansNodes: false }));
    else (spec.component = first.component).specs.push(spec);
    if (spec.cloning) spec.component.spansNodes = true;
  }
  for (const { dependent, attribute } of colocations) if (attribute) dependent.component.spansNodes = true;
  return components;
}
