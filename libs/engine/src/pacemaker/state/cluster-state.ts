import { compareText, Refusal, type PacemakerCluster, type ResourceHistory } from '@berth/model';
import type { Bookings } from '../assign/bookings';
import { Clock } from '../conditions/clock';
import type { Component } from '../config/components';
import type { Config } from '../config/config';
import type { ClusterProperties } from '../config/properties';
import type { ResourceSpec } from '../config/spec';
import * as because from '../reasons';
import { ABSENT, tableMaker, type ScoreTable } from '../score-table';
import { DecisionBasis } from './basis';
import { Host } from './host';
import { Resource } from './resource';

const MOST_SCORES = 20_000_000;

/** Something active that no configured resource or instance accounts for. */
export interface ActiveOrphan {
  id: string;
  /** The resource whose history holds it. Undefined for an orphan of its node. */
  position: number | undefined;
  host: Host;
  history: ResourceHistory;
  promoted: boolean;
  managed: boolean;
}

/** The nodes and resources of one run. Each phase of the run writes to them. */
export class ClusterState {
  readonly properties: ClusterProperties;
  readonly clock: Clock;
  readonly hosts: Host[];
  /** The components that the run visits, and their resources in document order. */
  components: Component[] = [];
  readonly resources: Resource[] = [];
  readonly roots: Resource[] = [];
  /** By the index of each component that the run visits. */
  readonly bases: (DecisionBasis | undefined)[];
  /** Set when assignment begins. */
  bookings: Bookings | undefined = undefined;
  readonly orphans: ActiveOrphan[] = [];
  /** What live migrations have left on record on their sources. */
  readonly departures: { position: number; history: ResourceHistory }[] = [];
  /** How many scores have been weighed along colocations. Some shapes of colocation take exponential time. */
  effort = 0;
  /** Tables are read after their owners' turn: for a report, in a loop, or by a clone that follows. */
  needsAllScores = false;
  skippedScores = false;
  /** Cloned groups with an instance that scores better elsewhere. Older releases undo such a try only in part. */
  readonly outscoredGroups = new Set<string>();
  /** No available node has less of any capacity left. A demand below it fits everywhere. */
  leastFree: number[] = [];
  /** The utilization names: those that resources ask for, then those that only nodes have. */
  readonly capacityNames: string[];
  readonly newTable: () => ScoreTable;
  private readonly byIndex: (Resource | undefined)[];
  private readonly sites = new Map<string, Int32Array>();

  constructor(
    readonly cluster: PacemakerCluster,
    readonly config: Config,
    readonly now: Date,
  ) {
    const { properties, catalog } = config;
    this.properties = properties;
    this.clock = new Clock(now);
    this.clock.hasReached(config.clock.changesAt);
    const dc = cluster.kept.cib?.attributes?.['dc-uuid'];
    this.hosts = cluster.nodes.map(
      (node, index) => new Host(index, node, properties, this.clock, node.cibId === dc),
    );
    for (const [rank, host] of this.hosts.toSorted((a, b) => compareText(a.name, b.name)).entries())
      host.nameRank = rank;

    const offered = this.hosts.flatMap(({ capacities }) => Object.keys(capacities));
    this.capacityNames = [...new Set([...config.dimensions, ...offered])];

    const width = this.hosts.length;
    if (catalog.all.length * width > MOST_SCORES) {
      throw new Refusal(
        'past-limit',
        `Resources and clone instances times nodes may come to ${MOST_SCORES}.`,
      );
    }
    this.newTable = tableMaker(width);
    this.bases = Array<DecisionBasis | undefined>(config.components.length).fill(undefined);
    this.byIndex = Array<Resource | undefined>(catalog.all.length).fill(undefined);
  }

  protected include(components: Component[]): void {
    const { config, properties, newTable } = this;
    this.components = components;
    const specs: ResourceSpec[] = [];
    for (const component of components) {
      this.bases[component.index] = new DecisionBasis(this.hosts);
      for (const spec of component.specs) specs.push(spec);
    }
    const isAll = specs.length === config.catalog.all.length;
    for (const spec of isAll ? config.catalog.all : specs.sort((a, b) => a.index - b.index)) {
      const parent = spec.parent && this.resource(spec.parent);
      const table = properties.symmetric ? newTable() : newTable().fill(ABSENT);
      const resource = new Resource(spec, parent, table, this.bases[spec.component.index]!);
      if (spec.kind !== 'primitive') resource.children = [];
      (parent?.children ?? this.roots).push(resource);
      this.resources.push((this.byIndex[spec.index] = resource));
    }
  }

  includes({ index }: ResourceSpec): boolean {
    return this.byIndex[index] !== undefined;
  }

  /** Scores are then no longer merged, and the result is not vouched for. A larger cluster may take longer. */
  get isExhausted(): boolean {
    return this.effort > 10_000_000 + 400 * this.byIndex.length * this.hosts.length;
  }

  resource(spec: ResourceSpec): Resource {
    return this.byIndex[spec.index]!;
  }

  /** A resource, or its copy in each instance of a clone. Empty if the run does not visit it. */
  copiesOf(id: string): Resource[] {
    const specs = this.config.catalog.copies.get(id);
    return specs && this.includes(specs[0]!) ? specs.map((spec) => this.resource(spec)) : [];
  }

  hostNamed(name: string | undefined): Host | undefined {
    const index = this.config.nodeIndexes.get(name!);
    return index === undefined ? undefined : this.hosts[index];
  }

  historyOf({ spec }: Resource): ResourceHistory[] {
    return this.cluster.resources[spec.definition.position]!.history;
  }

  addBaseScores(): void {
    for (const host of this.hosts) {
      const { score, type } = host.node;
      if (score && this.properties.symmetric)
        for (const resource of this.resources) resource.addScore(host, score, because.nodeScore);
      if (type === 'ping') for (const root of this.roots) root.ban([host], because.pingNode);
    }
  }

  canFence({ online }: Host): boolean {
    const { fencing, noQuorum } = this.properties;
    return fencing && this.config.hasFenceDevice && (this.cluster.quorate || noQuorum === 'ignore' || online);
  }

  /** Decides which nodes take resources and which get fenced, once nothing more can make one unclean. */
  protected prepareHosts(managesAnything: () => boolean): void {
    const { hosts, capacityNames: names } = this;
    this.leastFree = names.map(() => 2 ** 30);
    for (const host of hosts) {
      host.available = host.isUsable;
      host.getsFenced = host.unclean && this.canFence(host) && managesAnything();
      host.free = names.map((name) => host.capacity(name));
      for (let i = 0; host.available && i < names.length; i++)
        this.leastFree[i] = Math.min(this.leastFree[i]!, host.free[i]!);
    }
  }

  /** A number for each node, equal where a colocation by this attribute counts them as one place. */
  sitesBy(attribute: string | undefined = '#uname'): Int32Array {
    let sites = this.sites.get(attribute);
    if (!sites) {
      const values = this.hosts.map((host) => host.attribute(attribute)?.toLowerCase());
      this.sites.set(attribute, (sites = Int32Array.from(values, (value) => values.indexOf(value))));
    }
    return sites;
  }
}
