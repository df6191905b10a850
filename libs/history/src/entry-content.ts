import { COLLECTIONS, keyOf, maskChange, membersByParent } from '@berth/model';
import type { Cluster, Collection, Diff, Edit, ItemOf, Move, Resource, Step } from '@berth/model';
import { isEqual, union } from 'es-toolkit';
import type { HistoryEntry, Membership, Subject } from './schema';

/** What led from one state of a cluster to the next. */
export interface Write {
  kind: HistoryEntry['kind'];
  /** Empty for a new cluster. */
  before: Cluster;
  after: Cluster;
  diff: Diff;
  steps?: Step[];
  moves?: Move[];
}

/** The part of an entry that can be as large as the cluster. */
export type EntryContent = Pick<HistoryEntry, 'steps' | 'moves' | 'diff' | 'memberships'>;

/** What the manager and the guests change by themselves, all the time. */
const OBSERVED = [
  'status',
  'history',
  'promotionScores',
  'fenced',
  'usedCpus',
  'usedMemory',
  'overheadCpus',
  'overheadMemory',
];
/** What Berth reads of guests and nodes, and no change can set. A connection reads it bit by bit. */
export const HARDWARE = ['hardware', 'bridges', 'cpuModel'];

export function contentOf(write: Write): EntryContent {
  const { kind, before, after, steps = [], moves = [] } = write;
  if (kind === 'create') {
    const diff = { nodes: [], resources: [], rules: [], groups: [], guests: [] };
    return { steps: [], moves: [], diff, memberships: [] };
  }
  return {
    steps: steps.map(({ changes }) => ({ changes: changes.map(maskChange) })),
    moves,
    diff: entryDiff(write.diff, kind === 'sync' ? [...OBSERVED, ...HARDWARE] : OBSERVED),
    memberships: changedMemberships(before, after),
  };
}

/** The part of a write's diff that history keeps. */
function entryDiff(diff: Diff, ignored: string[]): Diff {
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

/** The members of each Pacemaker group and clone, in the order in which they start. */
export function memberIds(cluster: Cluster): Map<string, string[]> {
  const resources: Resource[] = cluster.resources;
  const holders = membersByParent(resources.filter((resource) => 'meta' in resource));
  holders.delete(undefined);
  return new Map(Array.from(holders, ([parent, members]) => [parent!, members.map(keyOf)]));
}

/** A diff does not tell the order of a group's members, so history keeps that beside it. */
function changedMemberships(before: Cluster, after: Cluster): Membership[] {
  const [old, present] = [memberIds(before), memberIds(after)];
  return union([...old.keys()], [...present.keys()])
    .map((parent) => ({ parent, before: old.get(parent) ?? [], after: present.get(parent) ?? [] }))
    .filter(({ before, after }) => !isEqual(before, after));
}
