import type { OrderAction, OrderRule, ResourceSet } from '@berth/model';
import type { Catalog } from './catalog';
import { requireFewPairs } from './colocations';
import type { Order, ResourceSpec } from './spec';

export function compileOrder(rule: OrderRule, catalog: Catalog): Order[] {
  const { firstAction = 'start', secondAction = firstAction, kind = 'Mandatory' } = rule;
  const sets: ResourceSet[] = rule.sets ?? [
    { resources: [rule.first!], action: firstAction, sequential: false },
    { resources: [rule.second!], action: secondAction, sequential: false },
  ];
  const orders: Order[] = [];
  const add = (
    firsts: ResourceSpec[],
    first: OrderAction,
    second: ResourceSpec,
    action: OrderAction,
    how = kind,
    needed?: number,
  ): void => {
    const symmetrical = rule.symmetrical ?? how !== 'Serialize';
    const mandatory = how === 'Mandatory';
    orders.push({
      rule: rule.id,
      firsts,
      needed,
      firstAction: first,
      second,
      secondAction: action,
      mandatory,
      symmetrical,
    });
  };

  let earlier: { members: ResourceSpec[]; action: OrderAction; requireAll: boolean } | undefined;
  for (const {
    resources,
    action = 'start',
    sequential = true,
    requireAll = true,
    kind: setKind = kind,
  } of sets) {
    const members = catalog.expand(resources);
    requireFewPairs(rule.id, members.length * (earlier?.members.length ?? 0));
    for (const [i, member] of members.entries()) {
      if (sequential && i > 0) add([members[i - 1]!], action, member, action, setKind);
      if (!earlier) continue;
      if (!earlier.requireAll) add(earlier.members, earlier.action, member, action, kind, 1);
      for (const first of earlier.requireAll ? earlier.members : []) {
        const needed = rule.sets ? 0 : instancesNeeded(rule, first);
        add(needed ? first.children : [first], earlier.action, member, action, kind, needed || undefined);
      }
    }
    earlier = { members, action, requireAll };
  }
  return orders;
}

function instancesNeeded({ requireAll }: OrderRule, { kind, cloning }: ResourceSpec): number {
  return kind === 'clone' ? cloning!.min || Number(requireAll === false) : 0;
}

/** The order of a member after the one before it, or of a resource after its container. */
export function implicitOrder(
  first: ResourceSpec,
  second: ResourceSpec,
  action: OrderAction = 'start',
): Order {
  const actions = { firstAction: action, secondAction: action };
  return {
    rule: undefined,
    firsts: [first],
    needed: undefined,
    second,
    ...actions,
    mandatory: true,
    symmetrical: true,
  };
}
