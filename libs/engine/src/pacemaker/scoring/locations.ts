import { INFINITY, parseScore, type Role, type Values } from '@berth/model';
import { holds, type Facts } from '../conditions/evaluate';
import { resolveBlocks } from '../config/blocks';
import type { Location } from '../config/locations';
import type { ResourceSpec } from '../config/spec';
import { entry } from '../entry';
import * as because from '../reasons';
import { ABSENT, addToEntry } from '../score-table';
import type { ClusterState } from '../state/cluster-state';
import type { Host } from '../state/host';
import type { Resource, Why } from '../state/resource';

/** Calls back with each score that a location rule gives. */
export function forEachScore(
  state: ClusterState,
  location: Location,
  take: (host: Host, score: number, role: Role | undefined) => void,
): void {
  const { rule, node, score, role, submatches, target } = location;
  if (!rule.clauses) return take(state.hosts[node!]!, score!, role);
  const expand = (name: string): string =>
    submatches ? name.replace(/%(\d)/g, (_, n) => submatches[Number(n)] ?? '') : name;
  for (const host of state.hosts) {
    const attribute = (name: string): string | undefined => host.attribute(expand(name));
    const facts: Facts = {
      clock: state.clock,
      attribute,
      ofResource: (source, name) =>
        entry(source === 'meta' ? target.definition.meta : parametersOf(state, target, host), name),
    };
    for (const clause of rule.clauses) {
      if (!holds(clause.when, facts)) continue;
      const value = clause.score ?? parseScore(attribute(clause.scoreAttribute!));
      if (value !== undefined) take(host, value, clause.role);
    }
  }
}

function parametersOf(state: ClusterState, spec: ResourceSpec, host: Host): Values {
  const { resource, template } = spec.definition;
  const secret = (id: string): Values => entry(state.cluster.secrets, id) ?? {};
  const sources = (template ? [template, resource] : [resource]).map(({ id, blocks }) => ({
    values: secret(id),
    blocks: blocks?.map((block) => (block.values ? { ...block, values: secret(block.id) } : block)),
  }));
  const own = resolveBlocks('parameters', sources, {
    clock: state.clock,
    attribute: (name) => host.attribute(name),
  });
  return { ...(spec.parent && parametersOf(state, spec.parent, host)), ...own };
}

/** Applies the location rules, and remembers which nodes they allow a probe on. */
export class LocationScorer {
  private readonly exclusive = new Map<Resource, { rules: Set<string>; hosts: Set<Host> }>();

  constructor(private readonly state: ClusterState) {}

  apply(location: Location): void {
    const { state } = this;
    const { rule, target } = location;
    const resource = state.resource(target);
    const discovery = rule.discovery === 'exclusive' ? this.discoveryOf(resource) : undefined;
    discovery?.rules.add(rule.id);
    forEachScore(state, location, (host, score, role) => {
      if (role === 'Promoted' ? target.kind === 'clone' : target.kind === 'group') {
        addToEntry((resource.located ??= new Int32Array(state.hosts.length)), host.index, score);
        resource.promotionLog?.push({
          host,
          value: score,
          why: () => because.promotedLocation(rule, score, host),
        });
      }
      if (role === 'Promoted' || role === 'Stopped') return;
      spread(resource, host, score, () => because.location(rule, target.name, score, host));
      discovery?.hosts.add(host);
    });
  }

  /** With exclusive discovery, only the nodes that such a rule scores are left. */
  banUndiscovered(): void {
    for (const top of new Set([...this.exclusive.keys()].map((resource) => resource.top))) {
      for (const resource of new Set([top, ...top.children, ...top.primitives])) {
        const applying = [resource, resource.parent, top].flatMap(
          (holder) => (holder && this.exclusive.get(holder)) ?? [],
        );
        if (applying.length === 0) continue;
        const why = because.undiscovered([...new Set(applying.flatMap(({ rules }) => [...rules]))]);
        for (const host of this.state.hosts) {
          const isScored = applying.some(({ hosts }) => hosts.has(host));
          if (!isScored && resource.table[host.index] !== ABSENT) resource.addScore(host, -INFINITY, why);
        }
      }
    }
  }

  private discoveryOf(resource: Resource): { rules: Set<string>; hosts: Set<Host> } {
    if (!this.exclusive.has(resource)) this.exclusive.set(resource, { rules: new Set(), hosts: new Set() });
    return this.exclusive.get(resource)!;
  }
}

/** A group's score goes to its first member. The others only enter the node in their tables. */
export function spread(resource: Resource, host: Host, score: number, why: Why): void {
  resource.addScore(host, score, why);
  const { kind, options } = resource.spec;
  for (const child of resource.children) {
    const isLaterMember = kind === 'group' && options.colocated && child !== resource.children[0];
    spread(child, host, isLaterMember ? 0 : score, why);
  }
}
