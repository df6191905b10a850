import { simulate, type Simulation } from '@berth/engine';
import {
  COLLECTIONS,
  diffClusters,
  itemsOf,
  keyOf,
  type Cluster,
  type Collection,
  type ItemOf,
} from '@berth/model';
import { isEqual, mapValues, omit, pick } from 'es-toolkit';
import { effortToCompile, needsWorker } from './effort';
import type { Ending } from './jobs';
import { ReportedSimulation, reportOn, type Report } from './reported-simulation';
import { noteKept } from './shipment';

type Item = ItemOf<Collection>;
type Fields = Record<string, unknown>;

/**
 * A state on its way back from a worker, as its difference from the state that the worker was given. The two
 * then share on the main thread what is equal, and the store writes only the rest.
 */
export interface Delivery {
  /** What the worker keeps it under. */
  key: string;
  sameFields: string[];
  newFields: Fields;
  /** A number stands for the item that had this index before. */
  newLists: Record<string, (Item | number)[]>;
  /** Of a cluster too large to compile on the main thread. */
  report: Report | undefined;
}

export function deliveryOf(before: Cluster, end: Simulation, key: string): Delivery {
  const [old, after]: Fields[] = [before, end.cluster];
  const sameFields = Object.keys(after!).filter((field) => after![field] === old![field]);
  const edited = COLLECTIONS.filter((name) => name in after! && !sameFields.includes(name));
  return {
    key,
    sameFields,
    newFields: omit(after!, [...sameFields, ...edited]),
    newLists: Object.fromEntries(
      edited.map((name) => [name, withIndexes(itemsOf(before, name), itemsOf(end.cluster, name))]),
    ),
    report: needsWorker(effortToCompile(end.cluster)) ? reportOn(end) : undefined,
  };
}

export function takeDelivery(before: Cluster, delivery: Delivery): Required<Ending> {
  const { key, sameFields, newFields, newLists, report } = delivery;
  const lists = mapValues(newLists, (list, name) => {
    const old = itemsOf(before, name as Collection);
    return list.map((item) => (typeof item === 'number' ? old[item]! : item));
  });
  const cluster = { ...pick<Fields, string>(before, sameFields), ...newFields, ...lists } as Cluster;
  noteKept(cluster, key);
  const end = report ? new ReportedSimulation(cluster, report) : simulate(cluster, new Date());
  return { end, diff: diffClusters(before, cluster, Object.is) };
}

function withIndexes(before: readonly Item[], after: readonly Item[]): (Item | number)[] {
  const indexes = new Map(before.map((item, index) => [keyOf(item), index]));
  return after.map((item) => {
    const index = indexes.get(keyOf(item));
    return index !== undefined && isEqual(before[index], item) ? index : item;
  });
}
