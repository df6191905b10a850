import { INFINITY, type Reason, type ResourceHistory, type Role } from '@berth/model';
import type { ResourceSpec } from '../config/spec';
import { addToEntry, type ScoreTable } from '../score-table';
import type { DecisionBasis } from './basis';
import type { Host } from './host';

/** Gives the reason behind a score. It is only called when someone asks. */
export type Why = (host: Host) => Reason;

export interface ScoreEntry {
  host: Host;
  value: number;
  why: Why;
}

/** A primitive's presence on one node. */
export interface Activity {
  host: Host;
  promoted: boolean;
  history: ResourceHistory;
  /** An operation has not finished. It counts as done, but is not yet on record. */
  pending: boolean;
}

const NOTHING: never[] = [];

/** A resource or clone instance during one run. Every field is set at once, since resources of one shape are read faster. */
export class Resource {
  children: Resource[] = NOTHING;

  // What the state says.
  /** Where it is active, its current node first. A group or clone has the activities of its members. */
  activities: Activity[] = NOTHING;
  /** Only kept for promotable clones. */
  probedOn: Host[] = NOTHING;
  managed: boolean;
  /** Why it is blocked, if it is. */
  block: Why | undefined = undefined;
  failed = false;
  ignoresFailures = false;
  /** It must be stopped wherever it is active, or at least demoted, whatever it is assigned. */
  recovery: 'restart' | 'demote' | undefined = undefined;
  /** Parameters have changed that its agent takes up without a restart. */
  needsReload = false;
  /** Where a live migration that is under way leads. */
  migratingTo: Host | undefined = undefined;

  // What the run decides.
  stage: 'waiting' | 'assigning' | 'assigned' = 'waiting';
  nextRole: Role | undefined;
  priority: number;
  /** Of a primitive: its node, and the score that it had there. */
  assigned: Host | undefined = undefined;
  assignedScore = 0;
  /** The reported scores, if `table` has changed since. */
  reported: ScoreTable | undefined = undefined;
  /** Of a group or clone: what its location rules add. For a clone, those on promotion. */
  located: ScoreTable | undefined = undefined;
  /** What is yet to be assigned of all that must run with it. All of those share the list. */
  colocatedDemand: number[] | undefined = undefined;
  /** Of an explained promotable clone: the same additions. Of its instances: all that decides their promotion. */
  promotionLog: ScoreEntry[] | undefined = undefined;
  /** Of a placed instance of a promotable clone: the highest of these is promoted. */
  promotionPriority: number | undefined = undefined;
  /** Of an instance: how often it has been given a node, the tries that were undone included. */
  tries = 0;
  /** Marks it while a walk over colocations is passing through. */
  visiting = false;
  /** Every addition to `table`, if it is to be explained. Those from `reportedEntries` on are not scores. */
  scoreLog: ScoreEntry[] | undefined = undefined;
  reportedEntries: number | undefined = undefined;

  constructor(
    readonly spec: ResourceSpec,
    readonly parent: Resource | undefined,
    readonly table: ScoreTable,
    /** Shared by its whole component. */
    readonly basis: DecisionBasis,
  ) {
    const { managed, priority, targetRole } = spec.options;
    this.managed = managed;
    this.priority = priority;
    const decides = targetRole === 'Stopped' || (targetRole === 'Unpromoted' && spec.cloning?.promotable);
    this.nextRole = decides ? targetRole : undefined;
  }

  get top(): Resource {
    return this.parent?.top ?? this;
  }

  get current(): Host | undefined {
    return this.activities[0]?.host;
  }

  get isActive(): boolean {
    return this.activities.length > 0;
  }

  get isPromoted(): boolean {
    return this.activities.some(({ promoted }) => promoted);
  }

  /** The node of a primitive, or of the first member of a group that has one. */
  get host(): Host | undefined {
    return this.assigned ?? this.children.find((child) => child.assigned)?.assigned;
  }

  get primitives(): Resource[] {
    return this.spec.kind === 'primitive' ? [this] : this.children.flatMap((child) => child.primitives);
  }

  isActiveOn(host: Host): boolean {
    return this.activities.some((activity) => activity.host === host);
  }

  addActivity(activity: Activity): void {
    this.activities = this.activities === NOTHING ? [activity] : [...this.activities, activity];
    if (this.parent && !this.parent.isActiveOn(activity.host)) this.parent.addActivity({ ...activity });
  }

  addScore(host: Host, value: number, why: Why): void {
    addToEntry(this.table, host.index, value);
    this.scoreLog?.push({ host, value, why });
    if (value <= -INFINITY && this.basis.bans && this.top.stage === 'waiting')
      this.basis.bans.push({ resource: this, host, value, why });
  }

  /** Bans it, and everything inside it, from these nodes. */
  ban(hosts: readonly Host[], why: Why): void {
    for (const host of hosts) this.addScore(host, -INFINITY, why);
    for (const child of this.children) child.ban(hosts, why);
  }

  /** Takes it out of the cluster's hands. */
  setBlock(why: Why): void {
    this.managed = false;
    this.block = why;
  }
}
