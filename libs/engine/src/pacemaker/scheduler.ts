import type { OrderAction, PacemakerCluster } from '@berth/model';
import { applyOrders } from './actions/apply-orders';
import { isUnreachable, type ActionFlags } from './actions/flags';
import { actionsOf, type ResourceActions } from './actions/resource-actions';
import { assignAll, type AssignmentRecord } from './assign/assign-all';
import { Baseline, unsettle, unsettled, type SettledComponents } from './baseline';
import type { Component } from './config/components';
import type { Config } from './config/config';
import type { ResourceSpec } from './config/spec';
import { scoreNodes } from './scoring/score-nodes';
import { ClusterState } from './state/cluster-state';
import { readHistory } from './state/history';
import type { Host } from './state/host';
import type { Resource } from './state/resource';

export interface RunOptions {
  /** What an earlier run found settled. Without it, the run visits every resource. */
  baseline?: Baseline;
  /** Components to visit though they are settled. */
  revisited?: Iterable<Component>;
  /** Act as if there were no other resources than this one and its component. */
  only?: string;
  /** The resources whose scores are to be itemized. */
  explained?: readonly string[];
  /** Work out even the scores that cannot change a decision. */
  allScores?: boolean;
}

interface Decisions {
  record: AssignmentRecord;
  flags: ActionFlags;
  actions: ResourceActions[];
}

/** A scheduler that has decided. */
export type Run = Scheduler & Readonly<Decisions>;

/**
 * Pacemaker's scheduler on one state of a cluster. It reads the state and scores the nodes at once. It decides
 * only when asked, since many reports need no decision. Its `resources` leave out those that are `settled`.
 */
export class Scheduler extends ClusterState {
  readonly baseline: Baseline | undefined;
  readonly settled: SettledComponents;
  readonly explained: readonly string[];
  private run: Run | undefined = undefined;
  private nextBaseline: Baseline | undefined = undefined;
  /** Orders hold a stop back only behind a blocked resource, or where they name a stop. */
  private readonly mayHoldStops: boolean;

  private constructor(
    cluster: PacemakerCluster,
    config: Config,
    now: Date,
    private readonly options: RunOptions,
  ) {
    super(cluster, config, now);
    const { baseline, revisited = [], only, explained = [], allScores = false } = options;
    const settled = baseline?.stillSettled(this);
    this.explained = explained;
    this.baseline = settled && baseline;
    this.settled = settled ?? config.components.map(() => undefined);
    for (const { index } of revisited) this.settled[index] = undefined;
    for (const id of explained) unsettle(this.settled, config, id);
    this.include(only ? [config.catalog.copies.get(only)![0]!.component] : unsettled(this.settled, config));
    for (const id of explained) for (const resource of this.copiesOf(id)) keepLogs(resource);
    this.needsAllScores = allScores || config.hasDependentClone;

    this.addBaseScores();
    const failCounts = readHistory(this);
    scoreNodes(this, failCounts);
    this.mayHoldStops =
      config.hasOrderedStop || (config.orders.length > 0 && this.resources.some(({ block }) => block));
  }

  static read(cluster: PacemakerCluster, config: Config, now: Date, options: RunOptions = {}): Scheduler {
    const scheduler = new Scheduler(cluster, config, now, options);
    // A resource's failure can take its node away, which the baseline was not asked about.
    if (scheduler.baseline && scheduler.hosts.some((host) => host.available !== host.isUsable))
      return Scheduler.read(cluster, config, now, { ...options, baseline: undefined });
    scheduler.prepareHosts(() => scheduler.managesAnything());
    return scheduler;
  }

  /** The run that follows from this state. Look resources up in it anew: it may have had to visit more. */
  decided(): Run {
    return (this.run ??= this.decide());
  }

  private decide(): Run {
    const { baseline, options } = this;
    const { disturbed, ...record } = assignAll(this, baseline?.record);
    if (disturbed.size > 0) {
      // What is disturbed may disturb more. After a second try, one whole run is cheaper than a third.
      const wider = options.revisited ? { baseline: undefined } : { revisited: disturbed };
      return Scheduler.read(this.cluster, this.config, this.now, { ...options, ...wider }).decided();
    }
    const flags = applyOrders(this);
    return Object.assign(this, { record, flags, actions: actionsOf(this, flags) });
  }

  /** What its run leaves to later ones. */
  asBaseline(): Baseline {
    return (this.nextBaseline ??= new Baseline(this.decided()));
  }

  /** A run of the same resources that itemizes the scores of some, on this state or on one with other rules. */
  again(explained: readonly string[], cluster = this.cluster, config = this.config): Run {
    const { only } = this.options;
    const options = only ? { only, explained } : { baseline: this.asBaseline(), explained };
    return Scheduler.read(cluster, config, this.now, options).decided();
  }

  /** A run that has itemized the scores of these resources: its own, if that has. */
  itemizing(ids: readonly string[]): Run {
    const isItemized = (spec: ResourceSpec): boolean =>
      this.includes(spec) && this.resource(spec).primitives.every(({ scoreLog }) => scoreLog);
    const { copies } = this.config.catalog;
    return ids.every((id) => copies.get(id)?.every(isItemized) ?? true) ? this.decided() : this.again(ids);
  }

  /** The same state with every resource in it. */
  complete(): Scheduler {
    return this.baseline ? Scheduler.read(this.cluster, this.config, this.now) : this;
  }

  /** Where a settled primitive runs and stays, unless it is stopped. */
  settledHost({ index }: ResourceSpec): Host | undefined {
    const node = this.baseline!.record.bookings.nodes[index]!;
    return node < 0 ? undefined : this.hosts[node];
  }

  can({ spec }: Resource, action: OrderAction): boolean {
    const run = this.decided();
    return run.flags.can(run.resource(spec), action);
  }

  /** It is active where it cannot be stopped. */
  isStuck(resource: Resource): boolean {
    if (!this.mayHoldStops) return isUnreachable(resource);
    const run = this.decided();
    return run.flags.isStuck(run.resource(resource.spec));
  }

  /** Whether reading this cluster would find the same, as after an edit to a comment. */
  holdsFor({ nodes, resources, quorate, secrets }: PacemakerCluster, config: Config, now: Date): boolean {
    const { cluster: known } = this;
    return (
      config.locationsByRule === this.config.locationsByRule &&
      nodes === known.nodes &&
      quorate === known.quorate &&
      secrets === known.secrets &&
      this.clock.holdsAt(now) &&
      (resources === known.resources ||
        resources.every(({ history }, i) => history === known.resources[i]!.history))
    );
  }

  private managesAnything(): boolean {
    return this.config.catalog.all.some(
      (spec) =>
        spec.kind === 'primitive' && (this.includes(spec) ? this.resource(spec) : spec.options).managed,
    );
  }
}

function keepLogs({ primitives, basis, top }: Resource): void {
  for (const primitive of primitives) primitive.scoreLog = [];
  basis.bans = [];
  if (top.spec.cloning?.promotable) [top.scoreLog, top.promotionLog] = [[], []];
}
