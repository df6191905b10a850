import { INFINITY, type OrderAction } from '@berth/model';
import { isUsable } from '../assign/follow';
import type { Order } from '../config/blueprint';
import * as because from '../reasons';
import type { Scene } from '../state/scene';
import type { Unit, Why } from '../state/unit';
import { Prospects } from './prospects';

export const OPPOSITE = { start: 'stop', stop: 'start', promote: 'demote', demote: 'promote' } as const;

/** Lets the orders forbid actions and force restarts, until nothing more follows. */
export function applyOrders(scene: Scene): Prospects {
  return new OrderSolver(scene).solve();
}

class OrderSolver {
  private readonly prospects: Prospects;
  /** The top-level resources whose orders need another look. */
  private readonly agenda: Set<Unit>;

  constructor(private readonly scene: Scene) {
    this.prospects = new Prospects(scene);
    this.agenda = new Set(scene.roots.filter(({ blueprint }) => blueprint.orders.length > 0));
  }

  solve(): Prospects {
    for (const top of this.agenda) this.holdBehindBlocked(top);
    for (const top of this.agenda) this.holdBeforeImmovable(top);
    for (const top of this.agenda) {
      this.agenda.delete(top);
      for (const order of top.blueprint.orders) this.apply(order);
      this.holdBackFollowers(top, 'start');
      if (top.blueprint.cloning?.promotable) this.holdBackFollowers(top, 'promote');
    }
    return this.prospects;
  }

  /** What must stop after a blocked resource cannot stop. */
  private holdBehindBlocked(top: Unit): void {
    const { scene, prospects } = this;
    const isHeld = (unit: Unit): boolean => unit.primitives.some((one) => one.block && one.isActive);
    for (const { firsts, firstAction, second, secondAction, mandatory, symmetrical, rule } of top.blueprint
      .orders) {
      if (!mandatory) continue;
      const [first, then] = [scene.unit(firsts[0] ?? second), scene.unit(second)];
      const stopsLast = symmetrical && firstAction === 'start' && isHeld(then) ? first : undefined;
      const held = firstAction === 'stop' && secondAction === 'stop' && isHeld(first) ? then : stopsLast;
      const members = held?.parent?.blueprint.kind === 'group' ? held.parent.children : [];
      const earlier = rule === undefined ? members.slice(0, members.indexOf(held!)) : [];
      for (const unit of [...earlier, ...(held?.primitives ?? [])]) prospects.noStop.add(unit);
    }
  }

  /** A member cannot start while the next one is active and cannot make way. */
  private holdBeforeImmovable({ blueprint }: Unit): void {
    for (const { rule, firsts, second } of blueprint.orders) {
      if (rule !== undefined) continue;
      const [first, then] = [this.scene.unit(firsts[0]!), this.scene.unit(second)];
      const isInTheWay = then.isActive && (!then.managed || this.prospects.isStuck(then));
      if (isInTheWay && !first.isActive) this.forbid(first, 'start', because.cannotStop);
    }
  }

  private apply(order: Order): void {
    const { scene, prospects } = this;
    const { firstAction, secondAction, needed, mandatory } = order;
    const second = scene.unit(order.second);
    if (needed !== undefined) {
      const able = order.firsts.filter((first) => prospects.can(scene.unit(first), firstAction));
      if (able.length < needed) this.forbid(second, secondAction, because.ordered(order));
      return;
    }
    if (!mandatory) return;
    const first = scene.unit(order.firsts[0]!);
    const isPerNode =
      first.blueprint.kind === 'clone' &&
      second.blueprint.kind === 'clone' &&
      second.blueprint.cloning!.interleave;
    if (!isPerNode) return this.applyBetween(order, first, second);

    for (const instance of second.children.filter(({ host }) => host)) {
      const partner = first.children.find((one) => one.host === instance.host && isUsable(one));
      if (partner) this.applyBetween(order, partner, instance);
      else if (firstAction === 'start' || firstAction === 'promote')
        this.forbid(instance, 'start', because.ordered(order));
    }
  }

  private applyBetween(order: Order, first: Unit, second: Unit): void {
    const { prospects } = this;
    const { firstAction, secondAction, symmetrical } = order;
    if (!prospects.can(first, firstAction)) {
      for (const unit of second.primitives) {
        const isLeftAlone = !symmetrical && prospects.stays(unit) && !prospects.does(unit, secondAction);
        if (!isLeftAlone) this.forbid(unit, secondAction, because.ordered(order));
      }
    }
    if (!symmetrical || (firstAction !== 'start' && firstAction !== 'promote')) return;

    const acting = first.primitives.filter((unit) => prospects.does(unit, firstAction));
    const undoing = first.primitives.filter((unit) => prospects.does(unit, OPPOSITE[firstAction]));
    if (acting.length + undoing.length === 0) return;
    // What is not itself a clone depends only on the instance beside it.
    const isLocal =
      first.blueprint.kind === 'clone' && second.blueprint.kind !== 'clone' && firstAction === 'start';
    for (const unit of second.primitives.filter(({ isActive }) => isActive)) {
      const isUndone = undoing.some(
        (one) => !isLocal || (one.isActiveOn(unit.current!) && !prospects.movesLive(unit)),
      );
      if (!isUndone && !acting.some((one) => !isLocal || one.assigned === unit.assigned)) continue;
      if (secondAction === 'promote') this.mark(prospects.promotesAgain, unit);
      if (secondAction === 'start') this.mark(prospects.restarts, unit);
      if (secondAction === 'start' && isUndone) this.mark(prospects.cold, unit);
    }
  }

  /** What must run with a resource cannot start while none of that can. */
  private holdBackFollowers(top: Unit, action: 'start' | 'promote'): void {
    const { prospects, scene } = this;
    const { followers, orders } = top.blueprint;
    if (followers.length === 0) return;
    const forbidden = action === 'start' ? prospects.noStart : prospects.noPromotion;
    const isFirst = orders.some(
      ({ firsts, firstAction }) => firstAction === action && firsts.includes(top.blueprint),
    );
    if (!top.primitives.every((unit) => forbidden.has(unit) || (isFirst && !prospects.can(unit, action))))
      return;
    for (const link of followers) {
      if (link.score < INFINITY || (action === 'promote' && link.leaderRole !== 'Promoted')) continue;
      this.forbid(
        scene.unit(link.follower),
        link.followerRole === 'Promoted' ? 'promote' : 'start',
        because.leaderHeldBack(link),
      );
    }
  }

  private forbid(unit: Unit, action: OrderAction, why: Why): void {
    const { noStart, noPromotion, noStop } = this.prospects;
    const forbidden = action === 'start' ? noStart : noPromotion;
    for (const primitive of unit.primitives) {
      if (action === 'stop') this.mark(noStop, primitive);
      if (action === 'stop' || action === 'demote' || forbidden.has(primitive)) continue;
      forbidden.set(primitive, why);
      this.agenda.add(primitive.top);
    }
  }

  private mark(set: Set<Unit>, unit: Unit): void {
    if (set.has(unit)) return;
    set.add(unit);
    this.agenda.add(unit.top);
  }
}
