import { testsOf, type ResourceHistory, type ScoredLocation } from '@berth/model';
import type { AssignmentRecord } from './assign/assign-all';
import { isOutrightChoice } from './assign/choice';
import type { Component } from './config/components';
import type { Config } from './config/config';
import type { ResourceSpec } from './config/spec';
import { ALL_NODES, bitsOf } from './node-bits';
import { isWanted } from './report/placement';
import type { Run } from './scheduler';
import { healthOf } from './scoring/score-nodes';
import type { ClusterState } from './state/cluster-state';
import { failureAttribute } from './state/fail-counts';
import type { Host } from './state/host';
import { isFoundStopped } from './state/operations';
import type { Resource } from './state/resource';

/** The conditions on which a component stays exactly as it is, with no action and no trouble. */
export interface Settled {
  /** The indexes of the nodes that must be available, and of those that must not be. */
  needs: number[];
  excludes: number[];
  /** The node attributes that its location rules read. */
  attributes: string[];
}

/** By the index of the component. A run revisits those that have no entry. */
export type SettledComponents = (Settled | undefined)[];

/**
 * What a run leaves to the runs after it: the components that it found settled. A later run revisits only the
 * others, and those that its changes reach.
 */
export class Baseline {
  readonly record: AssignmentRecord;
  private readonly settled: SettledComponents;
  /** By the index of the component: the bits of the nodes that its conditions name. It spares a look at each. */
  private readonly sensitivity: Int32Array;
  // Not the run itself, which would keep every run before it in memory.
  private readonly origin: Pick<ClusterState, 'cluster' | 'config' | 'hosts' | 'clock'>;

  constructor(run: Run) {
    const { cluster, config, hosts, clock } = run;
    this.origin = { cluster, config, hosts, clock };
    this.record = run.record;
    this.sensitivity = run.baseline?.sensitivity.slice() ?? new Int32Array(config.components.length);
    const settled = (this.settled = run.settled.slice());
    const excludes = hosts.filter(({ available }) => !available).map(({ index }) => index);
    const acting = new Set(run.actions.map(({ resource }) => resource.spec.component));
    for (const component of run.isExhausted ? [] : run.components) {
      if (acting.has(component) || !isSettled(run, component)) continue;
      const attributes = attributesRead(config, component);
      if (!attributes) continue;
      const needs = run.bases[component.index]!.hosts.map(({ index }) => index);
      settled[component.index] = { needs, excludes, attributes };
      const readsAttributes = attributes.length > 0 || config.properties.health;
      this.sensitivity[component.index] = readsAttributes ? ALL_NODES : bitsOf(needs) | bitsOf(excludes);
    }
  }

  /** The components that nothing has reached since. Only the nodes of `state` have been read yet. */
  stillSettled(state: ClusterState): SettledComponents | undefined {
    const { cluster, config, hosts, clock } = this.origin;
    const isComparable =
      config.catalog === state.config.catalog &&
      cluster.quorate === state.cluster.quorate &&
      clock.holdsAt(state.now) &&
      hosts.every((host) => hasSameBaseScore(host, state.hosts[host.index]!));
    if (!isComparable) return undefined;

    const settled = this.settled.slice();
    for (const host of state.hosts) this.followHost(settled, hosts[host.index]!, host);
    const [before, after] = [cluster.resources, state.cluster.resources];
    for (let i = 0; before !== after && i < after.length; i++) {
      if (before[i] === after[i]) continue;
      const component = config.catalog.byPosition[i]?.component.index;
      if (
        component !== undefined &&
        settled[component] &&
        !isSameHistory(before[i]!.history, after[i]!.history)
      )
        settled[component] = undefined;
    }
    const [oldLocations, locations] = [config.locationsByComponent, state.config.locationsByComponent];
    for (let i = 0; oldLocations !== locations && i < settled.length; i++)
      if (oldLocations[i] !== locations[i]) settled[i] = undefined;
    return settled;
  }

  /** Unsettles what the change of one node reaches. */
  private followHost(settled: SettledComponents, before: Host, host: Host): void {
    if (before.node === host.node && before.available === host.available) return;
    const { index, available } = host;
    const { config } = this.origin;
    const bit = bitsOf([index]);
    for (let i = 0; i < settled.length; i++) {
      const one = this.sensitivity[i]! & bit ? settled[i] : undefined;
      if (one && (available ? one.excludes : one.needs).includes(index)) settled[i] = undefined;
    }

    const differs = (name: string): boolean => before.attribute(name) !== host.attribute(name);
    for (const name of host.attributeNames().filter(differs)) {
      const id = failureAttribute(name)?.id;
      if (id !== undefined) unsettle(settled, config, id);
    }
    const isHealthChanged = healthOf(config.properties, before) !== healthOf(config.properties, host);
    // Scores on an unavailable node bear only on the order of assignment, and only under a capacity strategy.
    const scoresMatter = available || config.properties.strategy !== 'default';
    for (let i = 0; i < settled.length; i++) {
      const one = this.sensitivity[i] === ALL_NODES ? settled[i] : undefined;
      if (one && (isHealthChanged || one.attributes.some(differs)))
        settled[i] = scoresMatter ? undefined : { ...one, excludes: [...one.excludes, index] };
    }
  }
}

export function unsettle(settled: SettledComponents, { catalog }: Config, id: string): void {
  const spec = catalog.copies.get(id)?.[0];
  if (spec) settled[spec.component.index] = undefined;
}

export function unsettled(settled: SettledComponents, { components }: Config): Component[] {
  const found: Component[] = [];
  for (let i = 0; i < settled.length; i++) if (settled[i] === undefined) found.push(components[i]!);
  return found;
}

function isSettled(run: Run, { index, specs, spansNodes }: Component): boolean {
  const basis = run.bases[index]!;
  if (spansNodes || !basis.isRepeatable) return false;
  for (const spec of specs) {
    if (spec.kind !== 'primitive') continue;
    const resource = run.resource(spec);
    if (!staysAsItIs(run, resource)) return false;
    for (const record of run.historyOf(resource)) {
      if (isFoundStopped(record)) continue;
      const host = run.hostNamed(record.node);
      if (!host || record.lockedAt) return false;
      basis.need(host);
    }
  }
  return basis.isRepeatable && !run.departures.some(({ position }) => specs.some(isAt(position)));
}

const isAt = (position: number) => (spec: ResourceSpec) => spec.definition.position === position;

function staysAsItIs(run: Run, resource: Resource): boolean {
  const { activities, assigned, current, block, failed, recovery, migratingTo, managed } = resource;
  if (activities.length > 1 || assigned !== current || block || failed || recovery || migratingTo)
    return false;
  if (!current) return !resource.spec.options.managed || (!isWanted(run, resource) && !resource.reported);
  return !run.flags.isStuck(resource) && (!managed || isOutrightChoice(run, resource));
}

/** Undefined if its location rules read more than node attributes of a fixed name. */
function attributesRead({ locationsByComponent }: Config, { index }: Component): string[] | undefined {
  const names: string[] = [];
  for (const { rule } of locationsByComponent[index]!) {
    if (rule.clauses && !addAttributes(names, rule)) return undefined;
  }
  return names;
}

function addAttributes(names: string[], { clauses = [] }: ScoredLocation): boolean {
  for (const { when, scoreAttribute } of clauses) {
    if (scoreAttribute !== undefined) names.push(scoreAttribute);
    for (const test of testsOf(when)) {
      if (test.test !== 'attribute' || test.valueSource === 'param') return false;
      if (!names.includes(test.attribute)) names.push(test.attribute);
    }
  }
  return !names.some((name) => name.includes('%'));
}

function hasSameBaseScore({ node: a }: Host, { node: b }: Host): boolean {
  return a.score === b.score && a.type === b.type;
}

/** A node that leaves takes along its probe of every resource, which changes nothing for them. */
function isSameHistory(before: ResourceHistory[], after: ResourceHistory[]): boolean {
  let kept = 0;
  for (const record of before) {
    if (record === after[kept]) kept++;
    else if (!isFoundStopped(record)) return false;
  }
  return kept === after.length;
}
