import { parseScore } from '@berth/model';
import * as because from '../reasons';
import { addScores } from '../score-table';
import type { ClusterState } from './cluster-state';
import type { Host } from './host';
import { configuredOnFail } from './on-fail';
import type { Resource } from './resource';

const ATTRIBUTE = /^(fail-count|last-failure)-(.+?)(?::(\d+))?#.+_\d+$/;

/** What a node attribute says of which resource, if it is a fail count or the time of a failure. */
export function failureAttribute(name: string): { kind: string; id: string; instance?: string } | undefined {
  const match = ATTRIBUTE.exec(name);
  return match ? { kind: match[1]!, id: match[2]!, instance: match[3] } : undefined;
}

interface Tally {
  count: number;
  /** Seconds since 1970. */
  last: number;
}

/** How often each primitive has failed on each node. */
export class FailCounts {
  private readonly tallies = new Map<Resource, Map<Host, Tally>>();

  constructor(private readonly state: ClusterState) {
    for (const host of state.hosts) {
      for (const name of host.attributeNames()) {
        const { kind, id, instance } = failureAttribute(name) ?? {};
        for (const resource of id === undefined ? [] : state.copiesOf(id)) {
          const { cloning, instance: number } = resource.spec;
          if (cloning ? cloning.unique && Number(instance) !== number : instance !== undefined) continue;
          resource.basis.isRepeatable = false;
          const tally = this.tally(resource, host);
          if (kind === 'fail-count')
            tally.count = addScores(tally.count, parseScore(host.attribute(name)) ?? 0);
          else tally.last = Math.max(tally.last, Number(host.attribute(name)) || 0);
        }
      }
    }
  }

  /** The failures that still count. */
  on(resource: Resource, host: Host): number {
    const tally = this.tallies.get(resource)?.get(host);
    if (!tally?.count) return 0;
    const { state } = this;
    const failures = state
      .historyOf(resource)
      .filter(({ node }) => node === host.name)
      .flatMap(({ operations }) => operations.filter(({ code, expected }) => code !== expected));
    const wasReconfigured = failures.some(
      ({ lastFailure, outdated, name }) =>
        lastFailure && outdated && (name === 'start' || name === 'monitor'),
    );
    const { failureTimeout } = resource.spec.options;
    const canExpire =
      failureTimeout > 0 &&
      tally.last > 0 &&
      !failures.some((op) => configuredOnFail(state, resource, op) === 'block');
    const hasExpired = canExpire && state.clock.hasReached((tally.last + 1) * 1000 + failureTimeout);
    return wasReconfigured || hasExpired ? 0 : tally.count;
  }

  bans({ spec: { options }, ignoresFailures }: Resource, count: number): boolean {
    return options.migrationThreshold > 0 && count >= options.migrationThreshold && !ignoresFailures;
  }

  banPastThresholds(): void {
    const totals = new Map<Resource, Map<Host, number>>();
    for (const [resource, byHost] of this.tallies) {
      const { container } = resource.spec;
      for (const counted of container ? [resource, this.state.resource(container)] : [resource]) {
        const total = totals.get(counted) ?? new Map<Host, number>();
        totals.set(counted, total);
        for (const host of byHost.keys())
          total.set(host, addScores(total.get(host) ?? 0, this.on(resource, host)));
      }
    }
    for (const [resource, byHost] of totals) {
      const { options, cloning, instance, name } = resource.spec;
      const isAnonymous = cloning?.unique === false;
      if (isAnonymous && instance) continue;
      for (const [host, count] of byHost) {
        if (!this.bans(resource, count)) continue;
        (isAnonymous ? resource.top : resource).ban(
          [host],
          because.failCount(name, count, options.migrationThreshold),
        );
      }
    }
  }

  private tally(resource: Resource, host: Host): Tally {
    const byHost = this.tallies.get(resource) ?? new Map<Host, Tally>();
    const tally = byHost.get(host) ?? { count: 0, last: 0 };
    this.tallies.set(resource, byHost.set(host, tally));
    return tally;
  }
}
