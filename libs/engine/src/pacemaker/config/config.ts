import type { PacemakerCluster, PacemakerResource, PacemakerRule, Role, TicketRule } from '@berth/model';
import { Clock } from '../conditions/clock';
import { Catalog, Dropped } from './catalog';
import { attachColocations, chainedDependents, compileColocation, implicitColocation } from './colocations';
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

/** A cluster's configuration, compiled. Steps that change only its state share one. */
export class Config {
  readonly clock: Clock;
  readonly properties: ClusterProperties;
  readonly catalog: Catalog;
  readonly dimensions: string[];
  readonly nodeIndexes: Map<string, number>;
  readonly locations: Location[] = [];
  readonly colocations: Colocation[] = [];
  readonly orders: Order[] = [];
  readonly tickets: TicketConstraint[] = [];
  /** Only a capacity strategy asks for these. */
  readonly chained: ResourceSpec[];
  /** The rules that Pacemaker ignores, each with the cause. */
  readonly dropped = new Map<PacemakerRule, string>();
  readonly hasFenceDevice: boolean;
  /** The ids of what Berth does not model. */
  readonly bundles: string[];
  readonly remoteConnections: string[];

  private constructor(
    private readonly cluster: PacemakerCluster,
    now: Date,
  ) {
    this.clock = new Clock(now);
    this.properties = readProperties(cluster, this.clock);
    const { roots, dimensions } = new Definitions(cluster, this.properties, this.clock);
    this.dimensions = dimensions;
    this.catalog = new Catalog(cluster, roots);
    this.nodeIndexes = new Map(cluster.nodes.map(({ name }, index) => [name, index]));
    const { all } = this.catalog;
    this.hasFenceDevice =
      this.properties.watchdog || all.some(({ definition }) => definition.agent?.class === 'stonith');
    this.bundles = cluster.resources.filter(({ kind }) => kind === 'bundle').map(({ id }) => id);
    this.remoteConnections = all
      .filter(({ definition }) => connectsRemote(definition))
      .map(({ name }) => name);

    for (const rule of cluster.rules) {
      try {
        if (rule.enabled) this.addRule(rule);
      } catch (error) {
        if (!(error instanceof Dropped)) throw error;
        this.dropped.set(rule, error.message);
      }
    }
    for (const spec of all) this.addImplicitRules(spec);
    attachColocations(all, this.colocations);
    this.chained = this.properties.strategy === 'default' ? [] : chainedDependents(all);
    for (const order of this.orders) {
      for (const { top } of [...order.firsts, order.second])
        if (top.orders.at(-1) !== order) top.orders.push(order);
    }
  }

  static of(cluster: PacemakerCluster, now: Date, earlier?: Config): Config {
    return earlier?.fits(cluster, now) ? earlier : new Config(cluster, now);
  }

  private fits({ options, rules, nodes, resources }: PacemakerCluster, now: Date): boolean {
    const { cluster: known, clock } = this;
    return (
      options === known.options &&
      rules === known.rules &&
      !this.catalog.dependsOnHistory &&
      (!clock.wasRead || clock.holdsAt(now)) &&
      nodes.length === known.nodes.length &&
      nodes.every(({ name }, i) => name === known.nodes[i]!.name) &&
      resources.length === known.resources.length &&
      resources.every((resource, i) => isConfiguredAlike(resource, known.resources[i]!))
    );
  }

  private addRule(rule: PacemakerRule): void {
    const { catalog } = this;
    switch (rule.type) {
      case 'scored-location':
        return append(this.locations, compileLocation(rule, catalog, this.nodeIndexes));
      case 'scored-colocation':
        return append(this.colocations, compileColocation(rule, catalog));
      case 'order':
        return append(this.orders, compileOrder(rule, catalog));
      case 'ticket': {
        const sets = rule.sets ?? [{ resources: [rule.resource!], role: rule.role }];
        const holds = sets.flatMap(({ resources, role }) =>
          catalog.expand(resources).map((target) => ({ rule, target, role })),
        );
        return append(this.tickets, holds);
      }
    }
  }

  private addImplicitRules(spec: ResourceSpec): void {
    const { kind, children, options, definition } = spec;
    for (let i = 1; kind === 'group' && i < children.length; i++) {
      const [previous, member] = [children[i - 1]!, children[i]!];
      if (options.colocated) this.colocations.push(implicitColocation(member, previous));
      if (options.ordered) this.orders.push(implicitOrder(previous, member));
      if (options.ordered && spec.cloning?.promotable)
        this.orders.push(implicitOrder(previous, member, 'promote'));
    }
    const container =
      kind === 'primitive' && definition.meta.container && this.catalog.find(definition.meta.container);
    if (container && container !== spec) {
      spec.container = container;
      this.colocations.push(implicitColocation(spec, container));
      this.orders.push(implicitOrder(container, spec));
    }
  }
}

function connectsRemote({ agent, meta }: Definition): boolean {
  return meta['remote-node'] !== undefined || (agent?.type === 'remote' && agent.provider === 'pacemaker');
}

function isConfiguredAlike(a: PacemakerResource, b: PacemakerResource): boolean {
  return (
    a === b ||
    (a.id === b.id &&
      a.parent === b.parent &&
      a.agent === b.agent &&
      a.meta === b.meta &&
      a.parameters === b.parameters &&
      a.utilization === b.utilization &&
      a.operations === b.operations &&
      a.blocks === b.blocks)
  );
}

/** Spreading a long list into `push` would overflow the stack. */
function append<Item>(list: Item[], items: Item[]): void {
  for (const item of items) list.push(item);
}
