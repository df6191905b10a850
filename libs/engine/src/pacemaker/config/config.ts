import type { PacemakerCluster, PacemakerResource, PacemakerRule, Role, TicketRule } from '@berth/model';
import { Clock } from '../conditions/clock';
import { Catalog, Dropped } from './catalog';
import { attachColocations, chainedDependents, compileColocation, implicitColocation } from './colocations';
import { findComponents, type Component } from './components';
import { Definitions } from './definitions';
import { compileLocation, type Location } from './locations';
import { compileOrder, implicitOrder } from './orders';
import { readProperties, type ClusterProperties } from './properties';
import type { Colocation, Definition, Order, ResourceSpec } from './spec';

export interface TicketConstraint {
  rule: TicketRule;
  target: ResourceSpec;
  role: Role | undefined;
}

interface Constraints {
  /** By the position of the rule. Empty for the rules of other types. */
  locationsByRule: Location[][];
  colocations: Colocation[];
  orders: Order[];
  tickets: TicketConstraint[];
  /** The rules that Pacemaker ignores, each with the cause. */
  dropped: Map<PacemakerRule, string>;
}

/** A cluster's configuration, compiled. Steps that change only its state share all that is in it. */
export interface Config extends Readonly<Constraints> {
  readonly source: PacemakerCluster;
  readonly clock: Clock;
  readonly properties: ClusterProperties;
  readonly catalog: Catalog;
  readonly components: Component[];
  /** By the index of the resource: that of its component. */
  readonly componentIndexes: Int32Array;
  /** By the index of the component, in document order. */
  readonly locationsByComponent: Location[][];
  /** The utilization names that resources ask for. */
  readonly dimensions: string[];
  /** What each resource asks for of each of those, one resource after the other. */
  readonly demands: Float64Array;
  readonly nodeIndexes: Map<string, number>;
  /** Only a capacity strategy asks for these. */
  readonly chained: ResourceSpec[];
  /** The ids of the primitives in promotable clones. */
  readonly promotable: string[];
  readonly hasFenceDevice: boolean;
  readonly hasDependentClone: boolean;
  readonly hasOrderedStop: boolean;
  /** The ids of what Berth does not model. */
  readonly bundles: string[];
  readonly remoteConnections: string[];
}

const NO_LOCATIONS: Location[] = [];

/** Compiles a cluster. If no more than its location rules differ from `earlier`, it compiles only those. */
export function compile(cluster: PacemakerCluster, now: Date, earlier?: Config): Config {
  const kept = earlier && hasSameResources(earlier, cluster, now) ? withRulesOf(cluster, earlier) : undefined;
  return kept ?? compileAll(cluster, now);
}

function compileAll(cluster: PacemakerCluster, now: Date): Config {
  const clock = new Clock(now);
  const properties = readProperties(cluster, clock);
  const { roots, dimensions } = new Definitions(cluster, properties, clock);
  const catalog = new Catalog(cluster, roots);
  const nodeIndexes = new Map(cluster.nodes.map(({ name }, index) => [name, index]));
  const { all } = catalog;

  const constraints = compileRules(cluster.rules, catalog, nodeIndexes);
  const { colocations, orders, locationsByRule } = constraints;
  for (const spec of all) addImplicitConstraints(constraints, catalog, spec);
  attachColocations(all, colocations, properties.release);
  for (const order of orders) {
    for (const { top } of [...order.firsts, order.second])
      if (top.orders.at(-1) !== order) top.orders.push(order);
  }
  const components = findComponents(all, colocations, orders);
  const locationsByComponent = components.map(() => NO_LOCATIONS);
  fileLocations(locationsByComponent, locationsByRule, () => true);
  const demands = new Float64Array(all.length * dimensions.length);
  const componentIndexes = new Int32Array(all.length);
  for (const { index, definition, component } of all) {
    const { demand } = definition;
    for (let i = 0; i < demand.length; i++) demands[index * dimensions.length + i] = demand[i]!;
    componentIndexes[index] = component.index;
  }

  return {
    ...constraints,
    source: cluster,
    clock,
    properties,
    catalog,
    components,
    componentIndexes,
    locationsByComponent,
    dimensions,
    demands,
    nodeIndexes,
    chained: properties.strategy === 'default' ? [] : chainedDependents(all),
    hasFenceDevice:
      properties.watchdog || all.some(({ definition }) => definition.agent?.class === 'stonith'),
    promotable: all
      .filter(({ kind, cloning, instance }) => kind === 'primitive' && cloning?.promotable && instance === 0)
      .map(({ name }) => name),
    hasDependentClone: colocations.some(({ dependent }) => dependent.kind === 'clone'),
    hasOrderedStop: orders.some(({ secondAction }) => secondAction === 'stop'),
    bundles: cluster.resources.filter(({ kind }) => kind === 'bundle').map(({ id }) => id),
    remoteConnections: all.filter(({ definition }) => connectsRemote(definition)).map(({ name }) => name),
  };
}

function compileRules(rules: PacemakerRule[], catalog: Catalog, nodes: Map<string, number>): Constraints {
  const locationsByRule = rules.map(() => NO_LOCATIONS);
  const constraints: Constraints = {
    locationsByRule,
    colocations: [],
    orders: [],
    tickets: [],
    dropped: new Map(),
  };
  rules.forEach((rule, position) => {
    if (!rule.enabled) return;
    try {
      switch (rule.type) {
        case 'scored-location':
          locationsByRule[position] = compileLocation(rule, catalog, nodes);
          return;
        case 'scored-colocation':
          return append(constraints.colocations, compileColocation(rule, catalog));
        case 'order':
          return append(constraints.orders, compileOrder(rule, catalog));
        case 'ticket':
          return append(constraints.tickets, compileTicket(rule, catalog));
      }
    } catch (error) {
      if (!(error instanceof Dropped)) throw error;
      constraints.dropped.set(rule, error.message);
    }
  });
  return constraints;
}

function compileTicket(rule: TicketRule, catalog: Catalog): TicketConstraint[] {
  const sets = rule.sets ?? [{ resources: [rule.resource!], role: rule.role }];
  return sets.flatMap(({ resources, role }) =>
    catalog.expand(resources).map((target) => ({ rule, target, role })),
  );
}

function addImplicitConstraints(
  { colocations, orders }: Constraints,
  catalog: Catalog,
  spec: ResourceSpec,
): void {
  const { kind, children, options, definition } = spec;
  for (let i = 1; kind === 'group' && i < children.length; i++) {
    const [previous, member] = [children[i - 1]!, children[i]!];
    if (options.colocated) colocations.push(implicitColocation(member, previous));
    if (options.ordered) orders.push(implicitOrder(previous, member));
    if (options.ordered && spec.cloning?.promotable) orders.push(implicitOrder(previous, member, 'promote'));
  }
  const container =
    kind === 'primitive' && definition.meta.container && catalog.find(definition.meta.container);
  if (container && container !== spec) {
    spec.container = container;
    colocations.push(implicitColocation(spec, container));
    orders.push(implicitOrder(container, spec));
  }
}

function fileLocations(
  byComponent: Location[][],
  byRule: Location[][],
  isFiled: (component: Component) => boolean,
): void {
  for (const locations of byRule) {
    for (const location of locations) {
      const { component } = location.target;
      if (!isFiled(component)) continue;
      if (byComponent[component.index] === NO_LOCATIONS) byComponent[component.index] = [location];
      else byComponent[component.index]!.push(location);
    }
  }
}

/** Undefined unless the rules that differ are all location rules that Pacemaker accepts. */
function withRulesOf(cluster: PacemakerCluster, earlier: Config): Config | undefined {
  const [before, after] = [earlier.source.rules, cluster.rules];
  if (before === after) return { ...earlier, source: cluster };
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  const [removed, added] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  if ([...removed, ...added].some((rule) => rule.type !== 'scored-location' || earlier.dropped.has(rule)))
    return undefined;
  const compiled = compileRules(added, earlier.catalog, earlier.nodeIndexes);
  if (compiled.dropped.size > 0 || earlier.catalog.dependsOnHistory) return undefined;

  const old = earlier.locationsByRule;
  const end = head + removed.length;
  const locationsByRule = old.slice(0, head).concat(compiled.locationsByRule, old.slice(end));
  const edited = [...old.slice(head, end), ...compiled.locationsByRule].flat();
  const touched = new Set(edited.map(({ target }) => target.component));
  const locationsByComponent = earlier.locationsByComponent.slice();
  for (const { index } of touched) locationsByComponent[index] = NO_LOCATIONS;
  fileLocations(locationsByComponent, locationsByRule, (component) => touched.has(component));
  return { ...earlier, source: cluster, locationsByRule, locationsByComponent };
}

function hasSameResources(
  config: Config,
  { options, nodes, resources }: PacemakerCluster,
  now: Date,
): boolean {
  const { source, clock, catalog } = config;
  return (
    options === source.options &&
    !catalog.dependsOnHistory &&
    (!clock.wasRead || clock.holdsAt(now)) &&
    nodes.length === source.nodes.length &&
    nodes.every(({ name }, i) => name === source.nodes[i]!.name) &&
    resources.length === source.resources.length &&
    areConfiguredAlike(resources, source.resources)
  );
}

function areConfiguredAlike(a: PacemakerResource[], b: PacemakerResource[]): boolean {
  for (let i = 0; a !== b && i < a.length; i++)
    if (a[i] !== b[i] && !isConfiguredAlike(a[i]!, b[i]!)) return false;
  return true;
}

function isConfiguredAlike(a: PacemakerResource, b: PacemakerResource): boolean {
  return (
    a.id === b.id &&
    a.parent === b.parent &&
    a.agent === b.agent &&
    a.meta === b.meta &&
    a.parameters === b.parameters &&
    a.utilization === b.utilization &&
    a.operations === b.operations &&
    a.blocks === b.blocks
  );
}

function connectsRemote({ agent, meta }: Definition): boolean {
  return meta['remote-node'] !== undefined || (agent?.type === 'remote' && agent.provider === 'pacemaker');
}

/** Spreading a long list into `push` would overflow the stack. */
function append<Item>(list: Item[], items: Item[]): void {
  for (const item of items) list.push(item);
}
