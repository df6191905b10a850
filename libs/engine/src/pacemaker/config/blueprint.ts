import type { Agent, OrderAction, PacemakerResource, Role, Values } from '@berth/model';
import type { CloneTraits, Traits } from './traits';

/** What the configuration says of one resource. All instances of a clone share it. */
export interface Definition {
  /** Its `history` may be that of an earlier state, so read that through `position`. */
  resource: PacemakerResource;
  /** Its index in the cluster's resources. */
  position: number;
  template: PacemakerResource | undefined;
  agent: Agent | undefined;
  meta: Values;
  traits: Traits;
  /** By the index of each utilization name. */
  demand: number[];
  members: Definition[];
}

/** A resource or clone instance as configured. It outlives runs, so it holds nothing of their state. */
export class Blueprint {
  readonly id: string;
  readonly kind: 'primitive' | 'group' | 'clone';
  readonly traits: Traits;
  readonly top: Blueprint;
  readonly children: Blueprint[] = [];
  /** Of a clone, and of everything inside one. */
  cloning: CloneTraits | undefined;
  /** The links that it follows and those that it leads, as configured. */
  readonly ownLeaders: Link[] = [];
  readonly ownFollowers: Link[] = [];
  /** The same, with those that reach it through its group or clone. */
  leaders = this.ownLeaders;
  followers = this.ownFollowers;
  /** Of a top-level resource: the orders that have it, or anything inside it, on either side. */
  readonly orders: Order[] = [];
  container: Blueprint | undefined = undefined;

  constructor(
    readonly index: number,
    readonly definition: Definition,
    readonly parent: Blueprint | undefined,
    readonly instance: number | undefined,
  ) {
    const { id, kind } = definition.resource;
    this.id = instance === undefined ? id : `${id}:${instance}`;
    this.kind = kind as Blueprint['kind'];
    this.traits = definition.traits;
    this.top = parent?.top ?? this;
    this.cloning = parent?.cloning;
  }

  /** The name that users know it by. */
  get name(): string {
    return this.definition.resource.id;
  }
}

export interface Link {
  /** Undefined for the links inside a group, and to a container. */
  rule: string | undefined;
  follower: Blueprint;
  leader: Blueprint;
  score: number;
  followerRole: Role | undefined;
  leaderRole: Role | undefined;
  /** Undefined means the node itself. */
  attribute: string | undefined;
  influence: boolean;
}

export interface Order {
  /** Undefined for the orders inside a group, and after a container. */
  rule: string | undefined;
  /** At least `needed` of these must be able to act. */
  firsts: Blueprint[];
  needed: number | undefined;
  firstAction: OrderAction;
  second: Blueprint;
  secondAction: OrderAction;
  mandatory: boolean;
  symmetrical: boolean;
}

/** Started is no role at all. */
export function specificRole(role: Role | undefined): Role | undefined {
  return role === 'Started' ? undefined : role;
}
