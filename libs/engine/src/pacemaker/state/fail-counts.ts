import { parseScore } from '@berth/model';
import * as because from '../reasons';
import { addScores } from '../table';
import type { Host } from './host';
import { configuredReaction } from './reactions';
import type { Scene } from './scene';
import type { Unit } from './unit';

const ATTRIBUTE = /^(fail-count|last-failure)-(.+?)(?::(\d+))?#.+_\d+$/;

interface Tally {
  count: number;
  /** Seconds since 1970. */
  last: number;
}

/** How often each primitive has failed on each node. */
export class FailCounts {
  private readonly tallies = new Map<Unit, Map<Host, Tally>>();

  constructor(private readonly scene: Scene) {
    for (const host of scene.hosts) {
      for (const name of host.attributeNames()) {
        const [, kind, id, instance] = ATTRIBUTE.exec(name) ?? [];
        for (const unit of id === undefined ? [] : scene.copiesOf(id)) {
          const { cloning, instance: number } = unit.blueprint;
          if (cloning ? cloning.unique && Number(instance) !== number : instance !== undefined) continue;
          const tally = this.tally(unit, host);
          if (kind === 'fail-count')
            tally.count = addScores(tally.count, parseScore(host.attribute(name)) ?? 0);
          else tally.last = Math.max(tally.last, Number(host.attribute(name)) || 0);
        }
      }
    }
  }

  /** The failures that still count. */
  on(unit: Unit, host: Host): number {
    const tally = this.tallies.get(unit)?.get(host);
    if (!tally?.count) return 0;
    const { scene } = this;
    const failures = scene
      .historyOf(unit)
      .filter(({ node }) => node === host.name)
      .flatMap(({ operations }) => operations.filter(({ code, expected }) => code !== expected));
    const wasReconfigured = failures.some(
      ({ lastFailure, outdated, name }) =>
        lastFailure && outdated && (name === 'start' || name === 'monitor'),
    );
    const { failureTimeout } = unit.blueprint.traits;
    const canExpire =
      failureTimeout > 0 &&
      tally.last > 0 &&
      !failures.some((op) => configuredReaction(scene, unit, op) === 'block');
    const hasExpired = canExpire && scene.clock.hasReached((tally.last + 1) * 1000 + failureTimeout);
    return wasReconfigured || hasExpired ? 0 : tally.count;
  }

  bans({ blueprint: { traits }, ignoresFailures }: Unit, count: number): boolean {
    return traits.migrationThreshold > 0 && count >= traits.migrationThreshold && !ignoresFailures;
  }

  banPastThresholds(): void {
    const totals = new Map<Unit, Map<Host, number>>();
    for (const [unit, byHost] of this.tallies) {
      const { container } = unit.blueprint;
      for (const counted of container ? [unit, this.scene.unit(container)] : [unit]) {
        const total = totals.get(counted) ?? new Map<Host, number>();
        totals.set(counted, total);
        for (const host of byHost.keys())
          total.set(host, addScores(total.get(host) ?? 0, this.on(unit, host)));
      }
    }
    for (const [unit, byHost] of totals) {
      const { traits, cloning, instance, name } = unit.blueprint;
      const isAnonymous = cloning?.unique === false;
      if (isAnonymous && instance) continue;
      for (const [host, count] of byHost) {
        if (!this.bans(unit, count)) continue;
        (isAnonymous ? unit.top : unit).ban(
          [host],
          because.failCount(name, count, traits.migrationThreshold),
        );
      }
    }
  }

  private tally(unit: Unit, host: Host): Tally {
    const byHost = this.tallies.get(unit) ?? new Map<Host, Tally>();
    const tally = byHost.get(host) ?? { count: 0, last: 0 };
    this.tallies.set(unit, byHost.set(host, tally));
    return tally;
  }
}
