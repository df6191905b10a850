import type { Simulation } from '@berth/engine';
import type { Cluster, Diff, Move, Step } from '@berth/model';
import type { EntityManager } from 'typeorm';
import type { Actor } from '../../http';

/** A cluster at one revision. */
export interface StoredCluster {
  id: string;
  name: string;
  revision: number;
  connected: boolean;
  updatedAt: Date;
  itemSet: string;
  simulation: Simulation;
  /** Set if its secrets cannot be decrypted, in which case the simulation lacks them. */
  locked?: Error;
}

/** Writes more rows in the transaction that stores a revision. */
export type Entering = (manager: EntityManager, stored: StoredCluster) => Promise<unknown>;

/** The next state of a cluster, and how it came about. */
export interface Revision {
  kind: 'create' | 'import' | 'changes' | 'sync';
  actor: Pick<Actor, 'name'>;
  next: Simulation;
  /** From the present state to `next`, if the caller has it already. */
  diff?: Diff;
  steps?: Step[];
  moves?: Move[];
  summary?: string;
  connected?: boolean;
  within?: Entering;
}

export interface Transition extends Revision {
  /** Empty for a new cluster. */
  before: Cluster;
  after: Cluster;
  diff: Diff;
}

export interface Commit extends Transition {
  manager: EntityManager;
  stored: StoredCluster;
}
