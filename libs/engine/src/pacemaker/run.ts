import type { PacemakerCluster } from '@berth/model';
import { applyOrders } from './actions/apply-orders';
import { coursesOf, type Course } from './actions/courses';
import type { Prospects } from './actions/prospects';
import { assignAll } from './assign/assign-all';
import type { Config } from './config/config';
import type { Location } from './config/locations';
import { scoreNodes } from './scoring/score-nodes';
import { readState, settleHosts } from './state/read-state';
import { Scene } from './state/scene';

export interface RunOptions {
  /** The resources whose scores are to be itemized. */
  explained?: Iterable<string>;
  /** Location rules to use in place of the configured ones. */
  locations?: Location[];
  /** Work out even the scores that cannot change a decision. */
  allScores?: boolean;
}

/** One run of the scheduler: the state that it found, and what it decided. */
export class Run extends Scene {
  readonly prospects: Prospects;
  readonly courses: Course[];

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
    assignAll(this);
    this.prospects = applyOrders(this);
    this.courses = coursesOf(this, this.prospects);
  }

  /** The same run again, with other options. */
  again(options: RunOptions): Run {
    return new Run(this.cluster, this.config, this.now, options);
  }
}
