import type { PacemakerCluster } from '@berth/model';
import { applyOrders } from './actions/apply-orders';
import { coursesOf, type Course } from './actions/courses';
import { isCutOff, type Prospects } from './actions/prospects';
import { assignAll } from './assign/assign-all';
import type { Config } from './config/config';
import type { Location } from './config/locations';
import { scoreNodes } from './scoring/score-nodes';
import { readState, settleHosts } from './state/read-state';
import { Scene } from './state/scene';
import type { Unit } from './state/unit';

export interface RunOptions {
  /** The resources whose scores are to be itemized. */
  explained?: readonly string[];
  /** Location rules to use in place of the configured ones. */
  locations?: Location[];
  /** Work out even the scores that cannot change a decision. */
  allScores?: boolean;
}

/** One run of the scheduler: the state that it found, and what it decided. */
export type Run = Survey & { readonly decision: Decision };

interface Decision {
  prospects: Prospects;
  courses: Course[];
}

/** The first half of a run: the state that it finds. Many reports need no more. */
export class Survey extends Scene {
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
      for (const unit of this.copiesOf(id)) for (const primitive of unit.primitives) primitive.ledger = [];
    }
    this.needsAllScores = allScores || config.links.some(({ follower }) => follower.kind === 'clone');
    this.addBaseScores();
    const failCounts = readState(this);
    scoreNodes(this, failCounts, locations);
    settleHosts(this);
    this.mayHoldStops =
      config.orders.some(({ secondAction }) => secondAction === 'stop') ||
      (config.orders.length > 0 && this.units.some(({ block }) => block));
  }

  /** Carries the run to its end, once. */
  decided(): Run {
    if (!this.decision) {
      assignAll(this);
      const prospects = applyOrders(this);
      this.decision = { prospects, courses: coursesOf(this, prospects) };
    }
    return this as Run;
  }

  get prospects(): Prospects {
    return this.decided().decision.prospects;
  }

  get courses(): Course[] {
    return this.decided().decision.courses;
  }

  /** The same run again, with other options. */
  again(options: RunOptions): Run {
    return new Survey(this.cluster, this.config, this.now, options).decided();
  }

  /** A run that has itemized the scores of these primitives: this one, if it has. */
  itemizing(ids: readonly string[]): Run {
    const isItemized = ids.every((id) => this.copiesOf(id).every(({ ledger }) => ledger));
    return isItemized ? this.decided() : this.again({ explained: ids });
  }

  /** It is active where it cannot be stopped. */
  isStuck(unit: Unit): boolean {
    return this.mayHoldStops ? this.prospects.isStuck(unit) : isCutOff(unit);
  }

  /** Whether a survey of this cluster would find the same, as after an edit to a comment. */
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
