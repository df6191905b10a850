import { promisify } from 'node:util';
import { constants, gunzip, gzip } from 'node:zlib';
import { contentOf, pathsIn, type EntryContent } from '@berth/history';
import type { EntityManager } from 'typeorm';
import type { StoredCluster, Transition } from '../clusters/storage/stored-cluster';
import { slicesOf, type Json } from '../compute/sliced-json';

/** Plain SQL, since every write pays for it. */
const INSERT = `
  INSERT INTO history (cluster_id, revision, at, actor, kind, summary, comment, write_id, first_change, counts, touched, content)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)`;

/** The columns from `actor` on. */
export type NewEntry = unknown[];

/** It runs before the write's transaction, which so stays short. Nothing if the history has no use for the write. */
export async function prepareEntry(transition: Transition): Promise<NewEntry | undefined> {
  const { actor, kind, summary, comment, writeId } = transition;
  const content = contentOf(transition);
  const changes = content.steps.flatMap((step) => step.changes);
  const touched = pathsIn(content.diff);
  // Most syncs find only that usage has changed.
  if (kind === 'sync' && !summary && touched.length === 0) return undefined;

  const counts = { changes: changes.length, moves: content.moves.length, edits: touched.length };
  return [
    actor.name,
    kind,
    summary,
    comment,
    writeId,
    changes[0],
    counts,
    touched,
    await packContent(content),
  ];
}

export async function insertEntry(
  manager: EntityManager,
  { id, revision, updatedAt }: StoredCluster,
  entry: NewEntry,
): Promise<void> {
  await manager.query(INSERT, [id, revision, updatedAt, ...entry]);
}

/** Compressed, a change of every resource takes the database milliseconds to store, and not a second. */
async function packContent(content: EntryContent): Promise<Buffer> {
  return promisify(gzip)((await slicesOf(content)).join(''), { level: constants.Z_BEST_SPEED });
}

export const unpackContent = (packed: Buffer): Promise<Json<EntryContent>> => promisify(gunzip)(packed);
