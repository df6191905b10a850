import { INFINITY, type OrderAction } from '@berth/model';
import { isUsable } from '../assign/follow';
import type { Order } from '../config/spec';
import * as because from '../reasons';
import type { ClusterState } from '../state/cluster-state';
import type { Resource, Why } from '../state/resource';
import { ActionFlags } from './flags';

export const OPPOSITE = { start: 'stop', stop: 'start', promote: 'demote', demote: 'promote' } as const;

/** Lets the orders forbid actions and force restarts, until nothing more follows. */
export function applyOrders(state: ClusterState): ActionFlags {
  return new OrderSolver(state).solve();
}

class OrderSolver {
  private readonly flags: ActionFlags;
  /** The top-level resources whose orders need another look. */
  private readonly agenda: Set<Resource>;

  constructor(private readonly state: ClusterState) {
    this.flags = new ActionFlags(state);
    this.agenda = new Set(state.roots.filter(({ spec }) => spec.orders.length > 0));
  }

  solve(): ActionFlags {
    for (const top of this.agenda) this.holdBehindBlocked(top);
    for (const top of this.agenda) this.holdBeforeImmovable(top);
    for (const top of this.agenda) {
      this.agenda.delete(top);
      for (const order of top.spec.orders) this.apply(order);
      this.holdBackDependents(top, 'start');
      if (top.spec.cloning?.promotable) this.holdBackDependents(top, 'promote');
    }
    return this.flags;
  }

  /** What must stop after a blocked resource cannot stop. */
  private holdBehindBlocked(top: Resource): void {
    const { state, flags } = this;
    const isHeld = (resource: Resource): boolean =>
      resource.primitives.some((one) => one.block && one.isActive);
    for (const { firsts, firstAction, second, secondAction, mandatory, symmetrical, rule } of top.spec
      .orders) {
      if (!mandatory) continue;
      const [first, then] = [state.resource(firsts[0] ?? second), state.resource(second)];
      const stopsLast = symmetrical && firstAction === 'start' && isHeld(then) ? first : undefined;
      const held = firstAction === 'stop' && secondAction === 'stop' && isHeld(first) ? then : stopsLast;
      const members = held?.parent?.spec.kind === 'group' ? held.parent.children : [];
      const earlier = rule === undefined ? members.slice(0, members.indexOf(held!)) : [];
      for (const resource of [...earlier, ...(held?.primitives ?? [])]) flags.noStop.add(resource);
    }
  }

  /** A member cannot start while the next one is active and cannot make way. */
  private holdBeforeImmovable({ spec }: Resource): void {
    for (const { rule, firsts, second } of spec.orders) {
      if (rule !== undefined) continue;
      const [first, then] = [this.state.resource(firsts[0]!), this.state.resource(second)];
      const isInTheWay = then.isActive && (!then.managed || this.flags.isStuck(then));
      if (isInTheWay && !first.isActive) this.forbid(first, 'start', because.cannotStop);
    }
  }

  private apply(order: Order): void {
    const { state, flags } = this;
    const { firstAction, secondAction, needed, mandatory } = order;
    const second = state.resource(order.second);
    if (needed !== undefined) {
      const able = order.firsts.filter((first) => flags.can(state.resource(first), firstAction));
      if (able.length < needed) this.forbid(second, secondAction, because.ordered(order));
      return;
    }
    if (!mandatory) return;
    const first = state.resource(order.firsts[0]!);
    const isPerNode =
      first.spec.kind === 'clone' && second.spec.kind === 'clone' && second.spec.cloning!.interleave;
    if (!isPerNode) return this.applyBetween(order, first, second);

    for (const instance of second.children.filter(({ host }) => host)) {
      const partner = first.children.find((one) => one.host === instance.host && isUsable(one));
      if (partner) this.applyBetween(order, partner, instance);
      else if (firstAction === 'start' || firstAction === 'promote')
        this.forbid(instance, 'start', because.ordered(order));
    }
  }

  private applyBetween(order: Order, first: Resource, second: Resource): void {
    const { flags } = this;
    const { firstAction, secondAction, symmetrical } = order;
    if (!flags.can(first, firstAction)) {
      for (const resource of second.primitives) {
        const isLeftAlone = !symmetrical && flags.stays(resource) && !flags.does(resource, secondAction);
        if (!isLeftAlone) this.forbid(resource, secondAction, because.ordered(order));
      }
    }
    if (!symmetrical || (firstAction !== 'start' && firstAction !== 'promote')) return;

    const acting = first.primitives.filter((resource) => flags.does(resource, firstAction));
    const undoing = first.primitives.filter((resource) => flags.does(resource, OPPOSITE[firstAction]));
    if (acting.length + undoing.length === 0) return;
    // What is not itself a clone depends only on the instance beside it.
    const isLocal = first.spec.kind === 'clone' && second.spec.kind !== 'clone' && firstAction === 'start';
    for (const resource of second.primitives.filter(({ isActive }) => isActive)) {
      const isUndone = undoing.some(
        (one) => !isLocal || (one.isActiveOn(resource.current!) && !flags.movesLive(resource)),
      );
      if (!isUndone && !acting.some((one) => !isLocal || one.assigned === resource.assigned)) continue;
      if (secondAction === 'promote') this.mark(flags.promotesAgain, resource);
      if (secondAction === 'start') this.mark(flags.restarts, resource);
      if (secondAction === 'start' && isUndone) this.mark(flags.cold, resource);
    }
  }

  /** What must run with a resource cannot start while none of that can. */
  private holdBackDependents(top: Resource, action: 'start' | 'promote'): void {
    const { flags, state } = this;
    const { toDependents, orders } = top.spec;
    if (toDependents.length === 0) return;
    const forbidden = action === 'start' ? flags.noStart : flags.noPromotion;
    const isFirst = orders.some(
      ({ firsts, firstAction }) => firstAction === action && firsts.includes(top.spec),
    );
    if (
      !top.primitives.every(
        (resource) => forbidden.has(resource) || (isFirst && !flags.can(resource, action)),
      )
    )
      return;
    for (const colocation of toDependents) {
      if (colocation.score < INFINITY || (action === 'promote' && colocation.primaryRole !== 'Promoted'))
        continue;
      this.forbid(
        state.resource(colocation.dependent),
        colocation.dependentRole === 'Promoted' ? 'promote' : 'start',
        because.primaryHeldBack(colocation),
      );
    }
  }

  private forbid(resource: Resource, action: OrderAction, why: Why): void {
    const { noStart, noPromotion, noStop } = this.flags;
    const forbidden = action === 'start' ? noStart : noPromotion;
    for (const primitive of resource.primitives) {
      if (action === 'stop') this.mark(noStop, primitive);
      if (action === 'stop' || action === 'demote' || forbidden.has(primitive)) continue;
      forbidden.set(primitive, why);
      this.agenda.add(primitive.top);
    }
  }

  private mark(set: Set<Resource>, resource: Resource): void {
    if (set.has(resource)) return;
    set.add(resource);
    this.agenda.add(resource.top);
  }
}
