import type { Write } from '@berth/history';
import { Refusal } from '@berth/model';
import type { EntityManager } from 'typeorm';
import { sees, type Actor } from '../../access/access';
import type { Subject } from '../../compute';
import { Problem } from '../../http/problem';

/** A cluster at one revision. */
export interface StoredCluster extends Subject {
  id: string;
  updatedAt: Date;
  itemSet: string;
  /** Set if its secrets cannot be decrypted, in which case the cluster lacks them. */
  locked?: Error;
}

/** The next state of a cluster. `after` must share its unchanged items with the present one, as a job's `end` does. */
export interface Revision extends Omit<Write, 'before' | 'diff'> {
  actor: Pick<Actor, 'name' | 'clusters'>;
  summary?: string;
  /** What its author said of it. */
  comment?: string;
  /** What the client called the write. */
  writeId?: string;
  connected?: boolean;
  /** Writes more rows in the same transaction. */
  inTransaction?: (manager: EntityManager, stored: StoredCluster) => Promise<unknown>;
}

export type Transition = Revision & Write;

export function requireRevision({ revision }: StoredCluster, expected: number | undefined): void {
  if (expected === undefined || expected === revision) return;
  const message = `The cluster is at revision ${revision}, not ${expected}. Preview again, then apply.`;
  throw new Refusal('stale-revision', message, { revision }, 'conflict');
}

export function requireStandalone({ connected }: StoredCluster): void {
  if (!connected) return;
  const message = 'This cluster mirrors a live one, which alone decides its state.';
  throw new Refusal('cluster-connected', message, {}, 'conflict');
}

/** The answer is the same whether or not the name is taken. */
export function requireMayCreate(actor: Revision['actor'], name: string): void {
  if (sees(actor, name)) return;
  throw new Problem(
    403,
    'forbidden',
    `This account is limited to some clusters, and "${name}" is not among them.`,
  );
}
