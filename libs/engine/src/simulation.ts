import type {
  Change,
  Cluster,
  Explanation,
  MoveOption,
  NodeLoad,
  Outcome,
  Placement,
  Reason,
  RuleState,
  Scores,
} from '@berth/model';
import type { Requirements } from './requirements';

export interface StepOptions {
  /** The time for date rules. The engine never reads a clock. */
  now: Date;
  /** Resources whose decisions the step should record. One that does not exist after it is left out. */
  explain?: readonly string[];
  /** On Pacemaker: false makes the step one run, in which no agent sets a score. */
  agents?: boolean;
}

/** The part of an outcome that describes a state, and not how it came about. */
export type Standing = Pick<
  Outcome,
  'quorate' | 'troubles' | 'hazards' | 'assumptions' | 'droppedRules' | 'conflicts' | 'unsupported'
>;

/** How a running guest gets to another node: after its own has failed, live, or by a restart. */
export type Arrival = 'recover' | 'migrate' | 'relocate';

/** Where guests, in HA or outside it, can really run, whatever the rules say. What is unknown is no obstacle. */
export interface GuestChecks {
  /** The nodes, in any state, on which it could start after a recovery. Undefined if that is all of them. */
  startNodes(guest: string): string[] | undefined;
  /** Why it would not run on a node. A container is never migrated live, so `migrate` relocates it. */
  obstacles(guest: string, node: string, arrival: Arrival): Reason[];
  warnings(guest: string, node: string, arrival: Arrival): Reason[];
}

export interface Transition {
  outcome: Outcome;
  next: Simulation;
  /** For each resource in `explain`: the decision that last moved it, or else keeps it where it is. */
  explanations: Explanation[];
  /** The scores that the step decided by, where they are not those of `next`. */
  scores?(): Scores;
}

/**
 * One state of a cluster, compiled for its manager. It never changes: `step` gives a new one, so a
 * search can branch from any state. Whatever names an unknown node, resource or rule throws a `Refusal`.
 */
export interface Simulation {
  readonly cluster: Cluster;
  /** Absent under a manager whose resources are not guests. */
  readonly guests?: GuestChecks;
  /** Applies the changes together, and lets the manager act on them. */
  step(changes: readonly Change[], options: StepOptions): Transition;
  /** Whether what it reports is still true at another time, as far as date rules and timeouts go. */
  holdsAt(now: Date): boolean;
  /** When that ends, in milliseconds. Infinity if it never does. */
  changesAt(): number;
  standing(): Standing;
  placement(): Placement;
  scores(): Scores;
  loads(): NodeLoad[];
  /** The state of every rule, in document order. */
  ruleStates(): RuleState[];
  /** What the rules in force ask of any placement. */
  requirements(): Requirements;
  /** The decision that keeps each resource where it is. Asking for many at once is far cheaper than one by one. */
  explain(resources: readonly string[]): Explanation[];
  /** For every node: whether a manual move there is accepted, and what would move along. */
  motion(resource: string): MoveOption[];
}
