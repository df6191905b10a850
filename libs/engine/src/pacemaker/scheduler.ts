import type { PacemakerCluster } from '@berth/model';
import { applyOrders } from './actions/apply-orders';
import { isUnreachable, type ActionFlags } from './actions/flags';
import { actionsOf, type ResourceActions } from './actions/resource-actions';
import { assignAll } from './assign/assign-all';
import type { Config } from './config/config';
import type { Location } from './config/locations';
import { scoreNodes } from './scoring/score-nodes';
import { ClusterState } from './state/cluster-state';
import { decideAvailability, readState } from './state/history';
import type { Resource } from './state/resource';

export interface RunOptions {
  /** The resources whose scores are to be itemized. */
  explained?: readonly string[];
  /** Location rules to use in place of the configured ones. */
  locations?: Location[];
  /** Work out even the scores that cannot change a decision. */
  allScores?: boolean;
}

/** One run of the scheduler: the state that it found, and what it decided. */
export type Run = Scheduler & { readonly decision: Decision };

interface Decision {
  flags: ActionFlags;
  actions: ResourceActions[];
}

/** The first half of a run: the state that it finds. Many reports need no more. */
export class Scheduler extends ClusterState {
  decision: Decision | undefined = undefined;
  /** Orders hold a stop back only behind a blocked resource, or where they name a stop. */
  private readonly mayHoldStops: boolean;

  constructor(
    cluster: PacemakerCluster,
    config: Config,
    readonly now: Date,
    { explained = [], locations = config.locations, allScores = false }: RunOptions = {},
  ) {
    super(cluster, config, now);
    for (const id of explained) {
      for (const resource of this.copiesOf(id))
        for (const primitive of resource.primitives) primitive.scoreLog = [];
    }
    this.needsAllScores = allScores || config.colocations.some(({ dependent }) => dependent.kind === 'clone');
    this.addBaseScores();
    const failCounts = readState(this);
    scoreNodes(this, failCounts, locations);
    decideAvailability(this);
    this.mayHoldStops =
      config.orders.some(({ secondAction }) => secondAction === 'stop') ||
      (config.orders.length > 0 && this.resources.some(({ block }) => block));
  }

  /** Carries the run to its end, once. */
  decided(): Run {
    if (!this.decision) {
      assignAll(this);
      const flags = applyOrders(this);
      this.decision = { flags, actions: actionsOf(this, flags) };
    }
    return this as Run;
  }

  get flags(): ActionFlags {
    return this.decided().decision.flags;
  }

  get actions(): ResourceActions[] {
    return this.decided().decision.actions;
  }

  /** The same run again, with other options. */
  again(options: RunOptions): Run {
    return new Scheduler(this.cluster, this.config, this.now, options).decided();
  }

  /** A run that has itemized the scores of these primitives: this one, if it has. */
  itemizing(ids: readonly string[]): Run {
    const isItemized = ids.every((id) => this.copiesOf(id).every(({ scoreLog }) => scoreLog));
    return isItemized ? this.decided() : this.again({ explained: ids });
  }

  /** It is active where it cannot be stopped. */
  isStuck(resource: Resource): boolean {
    return this.mayHoldStops ? this.flags.isStuck(resource) : isUnreachable(resource);
  }

  /** Whether a reading of the state of this cluster would find the same, as after an edit to a comment. */
  holdsFor({ nodes, resources, quorate, secrets }: PacemakerCluster, config: Config, now: Date): boolean {
    const { cluster: known } = this;
    return (
      config === this.config &&
      nodes === known.nodes &&
      quorate === known.quorate &&
      secrets === known.secrets &&
      this.clock.holdsAt(now) &&
      resources.every(({ history }, i) => history === known.resources[i]!.history)
    );
  }
}
