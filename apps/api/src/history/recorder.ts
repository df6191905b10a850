import { maskChange } from '@berth/model';
import { Injectable } from '@nestjs/common';
import { ClusterStore, type Commit } from '../clusters';
import { entryDiff, NO_DIFF, pathsIn } from './entry-diff';
import { changedMemberships } from './memberships';

/** Plain SQL, since every write pays for it. */
const INSERT = `
  INSERT INTO history
    (cluster_id, revision, at, actor, kind, summary, first_change, counts, touched, steps, moves, diff, memberships)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)`;

/** Enters each write in the history, within the write's own transaction. */
@Injectable()
export class Recorder {
  constructor(store: ClusterStore) {
    store.onCommit(record);
  }
}

async function record(commit: Commit): Promise<void> {
  const { manager, stored, actor, kind, summary } = commit;
  const steps = (commit.steps ?? []).map(({ changes }) => ({ changes: changes.map(maskChange) }));
  const changes = steps.flatMap((step) => step.changes);
  const moves = (commit.results ?? []).flatMap((result) => result.moves);
  const diff = kind === 'create' ? NO_DIFF : entryDiff(commit.diff);
  const touched = pathsIn(diff);
  // Most syncs find only that usage has changed.
  if (kind === 'sync' && !summary && touched.length === 0) return;
  await manager.query(INSERT, [
    stored.id,
    stored.revision,
    stored.updatedAt,
    actor.name,
    kind,
    summary,
    changes[0],
    { changes: changes.length, moves: moves.length, edits: touched.length },
    touched,
    // `pg` would send a list as an SQL array.
    JSON.stringify(steps),
    JSON.stringify(moves),
    diff,
    JSON.stringify(kind === 'create' ? [] : changedMemberships(commit.before, commit.after)),
  ]);
}
