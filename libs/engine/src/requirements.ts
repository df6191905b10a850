/** Resources bound to each other, for as long as all of `rules` are in force. */
export interface Bond {
  rules: string[];
  resources: string[];
}

/** The only nodes for a resource, for as long as all of `rules` are in force. */
export interface Confinement {
  rules: string[];
  resource: string;
  nodes: string[];
  /** A manual move takes it elsewhere all the same. */
  yieldsToMove?: boolean;
}

/** Usable nodes that the manager holds a resource to, though its rule would allow others. */
export interface Preference {
  rule: string;
  resource: string;
  nodes: string[];
  /** False if the resource stays on another node once it is moved there by hand. */
  failback: boolean;
}

/** Something that the manager never hands out more of than a node has. */
export interface Capacity {
  name: string;
  byNode: Record<string, number>;
  byResource: Record<string, number>;
}

/** How one rule, or else a group or container, bears on a placement unit. */
export interface Influence {
  rule: string | undefined;
  /** False for what only adds to scores, and for what an earlier manual move left behind. */
  isDemand: boolean;
  /** The other units that it makes this one depend on. */
  on: string[];
  /** It matters where those run, and not just that they do. */
  isByNode: boolean;
}

/** What is placed as a whole: a resource, a group or a clone. */
export interface PlacementUnit {
  id: string;
  /** Its own id, and those of all that it holds or is held by. */
  resources: string[];
  /** On how many nodes it may run, and on how many of those it may be promoted. */
  copies: number;
  promoted: number;
  isClone: boolean;
  isFenceDevice: boolean;
  influences: Influence[];
}

/**
 * What the rules in force ask of any placement, whatever the manager would choose. It may leave out what
 * does not fit these forms, but never adds to the rules: where it cannot be met, neither can they.
 */
export interface Requirements {
  /** The resources that should run, each on one node. The lists below may name others too. */
  wanted: string[];
  /** Whatever state the nodes are in. */
  confinements: Confinement[];
  together: Bond[];
  apart: Bond[];
  preferences: Preference[];
  capacities: Capacity[];
  /** Only where the lists above leave something out: every rule's reach, for trying placements on the engine. */
  placementUnits?(): PlacementUnit[];
}
