import { promisify } from 'node:util';
import { constants, gunzip, gzip } from 'node:zlib';
import {
  COLLECTIONS,
  keyOf,
  maskChange,
  type Collection,
  type Diff,
  type Edit,
  type ItemOf,
} from '@berth/model';
import { isEqual } from 'es-toolkit';
import type { Transition } from '../clusters/storage/stored-cluster';
import { slicesOf, type Json } from '../compute/sliced-json';
import type { HistoryEntry, Subject } from './history.schemas';
import { changedMemberships } from './memberships';

/** The part of an entry that can be as large as the cluster. */
export type EntryContent = Pick<HistoryEntry, 'steps' | 'moves' | 'diff' | 'memberships'>;

/** What the manager and the guests change by themselves, all the time. */
const OBSERVED = ['status', 'history', 'fenced', 'usedCpus', 'usedMemory', 'overheadCpus', 'overheadMemory'];
/** What Berth reads of guests and nodes, and no change can set. A connection reads it bit by bit. */
export const HARDWARE = ['hardware', 'bridges', 'cpuModel'];

export function contentOf(transition: Transition): EntryContent {
  const { kind, before, after, steps = [], moves = [] } = transition;
  if (kind === 'create') {
    const diff = { nodes: [], resources: [], rules: [], groups: [], guests: [] };
    return { steps: [], moves: [], diff, memberships: [] };
  }
  return {
    steps: steps.map(({ changes }) => ({ changes: changes.map(maskChange) })),
    moves,
    diff: entryDiff(transition.diff, kind === 'sync' ? [...OBSERVED, ...HARDWARE] : OBSERVED),
    memberships: changedMemberships(before, after),
  };
}

/** Compressed, a change of every resource takes the database milliseconds to store, and not a second. */
export async function packContent(content: EntryContent): Promise<Buffer> {
  return promisify(gzip)((await slicesOf(content)).join(''), { level: constants.Z_BEST_SPEED });
}

export const unpackContent = (packed: Buffer): Promise<Json<EntryContent>> => promisify(gunzip)(packed);

/** The part of a write's diff that history keeps. */
export function entryDiff(diff: Diff, ignored = OBSERVED): Diff {
  const kept = COLLECTIONS.map(
    (name) => [name, diff[name].filter((edit) => matters(edit, ignored))] as const,
  );
  return { ...diff, ...Object.fromEntries(kept) };
}

function matters({ before, after }: Edit<Record<string, unknown>>, ignored: string[]): boolean {
  if (!before || !after) return true;
  const differs = (field: string): boolean =>
    before[field] !== after[field] && !ignored.includes(field) && !isEqual(before[field], after[field]);
  return (
    Object.keys(before).some(differs) ||
    Object.keys(after).some((field) => !(field in before) && differs(field))
  );
}

export const pathOf = ({ collection, key }: Subject): string => `${collection}/${key}`;

export function pathsIn(diff: Diff): string[] {
  const paths = COLLECTIONS.flatMap((collection) => {
    const edits: Edit<ItemOf<Collection>>[] = diff[collection];
    return edits.map(({ before, after }) => pathOf({ collection, key: keyOf((before ?? after)!) }));
  });
  const wholes = (['options', 'infrastructure'] as const).filter((key) => diff[key]);
  return [...paths, ...wholes.map((key) => pathOf({ collection: 'options', key }))];
}
