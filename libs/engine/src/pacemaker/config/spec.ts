import type { Agent, OrderAction, PacemakerResource, Role, Values } from '@berth/model';
import type { Component } from './components';
import type { CloneOptions, ResourceOptions } from './resource-options';

/** What the configuration says of one resource. All instances of a clone share it. */
export interface Definition {
  /** Its `history` may be that of an earlier state, so read that through `position`. */
  resource: PacemakerResource;
  /** Its index in the cluster's resources. */
  position: number;
  template: PacemakerResource | undefined;
  agent: Agent | undefined;
  meta: Values;
  options: ResourceOptions;
  /** By the index of each utilization name. */
  demand: number[];
  members: Definition[];
}

/** A resource or clone instance as configured. It outlives runs, so it holds nothing of their state. */
export class ResourceSpec {
  readonly id: string;
  readonly kind: 'primitive' | 'group' | 'clone';
  readonly options: ResourceOptions;
  readonly top: ResourceSpec;
  readonly children: ResourceSpec[] = [];
  /** Of a clone, and of everything inside one. */
  cloning: CloneOptions | undefined;
  /** The colocations in which it is the dependent, and those in which it is the primary, as configured. */
  readonly ownToPrimaries: Colocation[] = [];
  readonly ownToDependents: Colocation[] = [];
  /** The same, with those that reach it through its group or clone. */
  toPrimaries = this.ownToPrimaries;
  toDependents = this.ownToDependents;
  /** Of a top-level resource: the orders that have it, or anything inside it, on either side. */
  readonly orders: Order[] = [];
  container: ResourceSpec | undefined = undefined;
  /** Set once all constraints are compiled. */
  component: Component = undefined!;

  constructor(
    readonly index: number,
    readonly definition: Definition,
    readonly parent: ResourceSpec | undefined,
    readonly instance: number | undefined,
  ) {
    const { id, kind } = definition.resource;
    this.id = instance === undefined ? id : `${id}:${instance}`;
    this.kind = kind as ResourceSpec['kind'];
    this.options = definition.options;
    this.top = parent?.top ?? this;
    this.cloning = parent?.cloning;
  }

  /** The name that users know it by. */
  get name(): string {
    return this.definition.resource.id;
  }
}

export interface Colocation {
  /** Undefined for the colocations inside a group, and to a container. */
  rule: string | undefined;
  dependent: ResourceSpec;
  primary: ResourceSpec;
  score: number;
  dependentRole: Role | undefined;
  primaryRole: Role | undefined;
  /** Undefined means the node itself. */
  attribute: string | undefined;
  influence: boolean;
}

export interface Order {
  /** Undefined for the orders inside a group, and after a container. */
  rule: string | undefined;
  /** At least `needed` of these must be able to act. */
  firsts: ResourceSpec[];
  needed: number | undefined;
  firstAction: OrderAction;
  second: ResourceSpec;
  secondAction: OrderAction;
  mandatory: boolean;
  symmetrical: boolean;
}

/** Started is no role at all. */
export function specificRole(role: Role | undefined): Role | undefined {
  return role === 'Started' ? undefined : role;
}
