import { Injectable } from '@nestjs/common';
import { ClusterStore, type Entering, type Transition } from '../clusters';
import { contentOf, packContent, pathsIn } from './entry-content';

/** Plain SQL, since every write pays for it. */
const INSERT = `
  INSERT INTO history (cluster_id, revision, at, actor, kind, summary, first_change, counts, touched, content)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`;

/** Enters each write in the history, within the write's own transaction. */
@Injectable()
export class Recorder {
  constructor(store: ClusterStore) {
    store.onWrite(prepareEntry);
  }
}

async function prepareEntry(transition: Transition): Promise<Entering | undefined> {
  const { actor, kind, summary } = transition;
  const content = contentOf(transition);
  const changes = content.steps.flatMap((step) => step.changes);
  const touched = pathsIn(content.diff);
  // Most syncs find only that usage has changed.
  if (kind === 'sync' && !summary && touched.length === 0) return undefined;

  const counts = { changes: changes.length, moves: content.moves.length, edits: touched.length };
  const columns = [actor.name, kind, summary, changes[0], counts, touched, await packContent(content)];
  return (manager, { id, revision, updatedAt }) =>
    manager.query(INSERT, [id, revision, updatedAt, ...columns]);
}
