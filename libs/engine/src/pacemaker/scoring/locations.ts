import { INFINITY, parseScore, type Role, type Values } from '@berth/model';
import { holds, type Facts } from '../conditions/evaluate';
import { resolveBlocks } from '../config/blocks';
import { entry } from '../entry';
import type { Blueprint } from '../config/blueprint';
import type { Location } from '../config/locations';
import * as because from '../reasons';
import type { Host } from '../state/host';
import type { Scene } from '../state/scene';
import type { Unit, Why } from '../state/unit';
import { ABSENT, addToEntry } from '../table';

/** Calls back with each score that a location rule gives. */
export function forEachScore(
  scene: Scene,
  location: Location,
  take: (host: Host, score: number, role: Role | undefined) => void,
): void {
  const { rule, node, score, role, submatches, target } = location;
  if (!rule.clauses) return take(scene.hosts[node!]!, score!, role);
  const expand = (name: string): string =>
    submatches ? name.replace(/%(\d)/g, (_, n) => submatches[Number(n)] ?? '') : name;
  for (const host of scene.hosts) {
    const attribute = (name: string): string | undefined => host.attribute(expand(name));
    const facts: Facts = {
      clock: scene.clock,
      attribute,
      ofResource: (source, name) =>
        entry(source === 'meta' ? target.definition.meta : parametersOf(scene, target, host), name),
    };
    for (const clause of rule.clauses) {
      if (!holds(clause.when, facts)) continue;
      const value = clause.score ?? parseScore(attribute(clause.scoreAttribute!));
      if (value !== undefined) take(host, value, clause.role);
    }
  }
}

function parametersOf(scene: Scene, blueprint: Blueprint, host: Host): Values {
  const { resource, template } = blueprint.definition;
  const secret = (id: string): Values => entry(scene.cluster.secrets, id) ?? {};
  const sources = (template ? [template, resource] : [resource]).map(({ id, blocks }) => ({
    values: secret(id),
    blocks: blocks?.map((block) => (block.values ? { ...block, values: secret(block.id) } : block)),
  }));
  const own = resolveBlocks('parameters', sources, {
    clock: scene.clock,
    attribute: (name) => host.attribute(name),
  });
  return { ...(blueprint.parent && parametersOf(scene, blueprint.parent, host)), ...own };
}

/** Applies the location rules, and remembers which nodes they allow a probe on. */
export class LocationScorer {
  private readonly exclusive = new Map<Unit, { rules: Set<string>; hosts: Set<Host> }>();

  constructor(private readonly scene: Scene) {}

  apply(location: Location): void {
    const { scene } = this;
    const { rule, target } = location;
    const unit = scene.unit(target);
    const discovery = rule.discovery === 'exclusive' ? this.discoveryOf(unit) : undefined;
    discovery?.rules.add(rule.id);
    forEachScore(scene, location, (host, score, role) => {
      if (role === 'Promoted' ? target.kind === 'clone' : target.kind === 'group') {
        addToEntry((unit.located ??= new Int32Array(scene.hosts.length)), host.index, score);
      }
      if (role === 'Promoted' || role === 'Stopped') return;
      spread(unit, host, score, () => because.location(rule, target.name, score, host));
      discovery?.hosts.add(host);
    });
  }

  /** With exclusive discovery, only the nodes that such a rule scores are left. */
  banUndiscovered(): void {
    for (const top of new Set([...this.exclusive.keys()].map((unit) => unit.top))) {
      for (const unit of new Set([top, ...top.children, ...top.primitives])) {
        const applying = [unit, unit.parent, top].flatMap(
          (holder) => (holder && this.exclusive.get(holder)) ?? [],
        );
        if (applying.length === 0) continue;
        const why = because.undiscovered([...new Set(applying.flatMap(({ rules }) => [...rules]))]);
        for (const host of this.scene.hosts) {
          const isScored = applying.some(({ hosts }) => hosts.has(host));
          if (!isScored && unit.table[host.index] !== ABSENT) unit.addScore(host, -INFINITY, why);
        }
      }
    }
  }

  private discoveryOf(unit: Unit): { rules: Set<string>; hosts: Set<Host> } {
    if (!this.exclusive.has(unit)) this.exclusive.set(unit, { rules: new Set(), hosts: new Set() });
    return this.exclusive.get(unit)!;
  }
}

/** A group's score goes to its first member. The others only enter the node in their tables. */
export function spread(unit: Unit, host: Host, score: number, why: Why): void {
  unit.addScore(host, score, why);
  const { kind, traits } = unit.blueprint;
  for (const child of unit.children) {
    const isLaterMember = kind === 'group' && traits.colocated && child !== unit.children[0];
    spread(child, host, isLaterMember ? 0 : score, why);
  }
}
