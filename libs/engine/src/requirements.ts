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
}
