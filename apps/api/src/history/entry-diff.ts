import { COLLECTIONS, keyOf, type Collection, type Diff, type Edit, type ItemOf } from '@berth/model';
import { isEqual } from 'es-toolkit';
import type { Subject } from './history.schemas';

/** What the manager and the guests change by themselves, all the time. */
const OBSERVED = ['status', 'history', 'fenced', 'usedCpus', 'usedMemory', 'overheadCpus', 'overheadMemory'];

export const NO_DIFF: Diff = { nodes: [], resources: [], rules: [], groups: [], guests: [] };

function matters({ before, after }: Edit<Record<string, unknown>>): boolean {
  if (!before || !after) return true;
  const differs = (field: string): boolean =>
    !OBSERVED.includes(field) && !isEqual(before[field], after[field]);
  return (
    Object.keys(before).some(differs) ||
    Object.keys(after).some((field) => !(field in before) && differs(field))
  );
}

/** The part of a write's diff that history keeps. */
export function entryDiff(diff: Diff): Diff {
  return { ...diff, ...Object.fromEntries(COLLECTIONS.map((name) => [name, diff[name].filter(matters)])) };
}

export const pathOf = ({ collection, key }: Subject): string => `${collection}/${key}`;

export function pathsIn(diff: Diff): string[] {
  const paths = COLLECTIONS.flatMap((collection) => {
    const edits: Edit<ItemOf<Collection>>[] = diff[collection];
    return edits.map(({ before, after }) => pathOf({ collection, key: keyOf((before ?? after)!) }));
  });
  return diff.options ? [...paths, pathOf({ collection: 'options', key: 'options' })] : paths;
}
