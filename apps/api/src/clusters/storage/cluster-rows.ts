import {
  COLLECTIONS,
  emptyCluster,
  itemsOf,
  type Cluster,
  type Collection,
  type Edit,
  type ItemOf,
} from '@berth/model';
import { Injectable } from '@nestjs/common';
import { attempt, isEqual, omit } from 'es-toolkit';
import type { EntityManager } from 'typeorm';
import { SecretBox } from '../../secrets/secret-box';
import { ClusterEntity } from './cluster.entity';
import { ItemSets } from './item-sets';
import { ItemTable } from './item-table';
import type { StoredCluster, Transition } from './stored-cluster';

type Columns = Pick<ClusterEntity, 'options' | 'details' | 'secrets'>;
type Fields = Record<string, unknown>;

/** Turns a cluster into rows and back. */
@Injectable()
export class ClusterRows {
  constructor(
    private readonly box: SecretBox,
    private readonly sets: ItemSets,
  ) {}

  /** Nothing if the cluster has been deleted meanwhile. */
  async load(manager: EntityManager, row: ClusterEntity): Promise<StoredCluster | undefined> {
    const { id, name, revision, connected, updatedAt, secrets } = row;
    const itemSet = await this.sets.of(manager, id);
    if (itemSet === undefined) return undefined;
    const fields: Fields = { manager: row.manager, options: row.options, ...row.details };
    for (const collection of COLLECTIONS) {
      if (collection in emptyCluster(row.manager))
        fields[collection] = await new ItemTable(manager, itemSet, collection).read();
    }
    const [locked, opened] = attempt<string | null, Error>(() => secrets && this.box.open(secrets));
    if (opened) fields.secrets = JSON.parse(opened);
    return {
      id,
      name,
      revision,
      connected,
      updatedAt,
      itemSet,
      cluster: fields as Cluster,
      ...(locked && { locked }),
    };
  }

  /** Writes only what differs from `current`. A new item set that `isFilled` needs no rows at all. */
  async save(
    manager: EntityManager,
    { before, after, diff }: Transition,
    stored: StoredCluster,
    current: StoredCluster | undefined,
    isFilled: boolean,
  ): Promise<void> {
    const { id, name, revision, connected, updatedAt, itemSet } = stored;
    const row = { revision, connected, updatedAt };
    if (current) {
      const changed = (column: keyof Columns): boolean => !!current.locked || differs(column, before, after);
      await manager.update(ClusterEntity, { id }, { ...row, ...this.columns(after, changed) });
    } else {
      await manager.insert(ClusterEntity, {
        id,
        name,
        manager: after.manager,
        ...row,
        ...this.columns(after),
      });
    }
    if (isFilled) return this.sets.handOver(manager, itemSet, id);
    if (!current) await this.sets.add(manager, itemSet, id);
    for (const collection of COLLECTIONS) {
      const edits: Edit<ItemOf<Collection>>[] = diff[collection];
      const table = new ItemTable(manager, itemSet, collection);
      await table.write(itemsOf(before, collection), itemsOf(after, collection), edits, revision);
    }
  }

  private columns(
    cluster: Cluster,
    wanted: (column: keyof Columns) => boolean = () => true,
  ): Partial<Columns> {
    const secrets = secretsOf(cluster);
    return {
      ...(wanted('options') && { options: cluster.options }),
      ...(wanted('details') && { details: detailsOf(cluster) }),
      ...(wanted('secrets') && { secrets: secrets ? this.box.seal(JSON.stringify(secrets)) : null }),
    };
  }
}

const secretsOf = (cluster: Cluster): object | undefined =>
  'secrets' in cluster ? cluster.secrets : undefined;

const detailsOf = (cluster: Cluster): Fields =>
  omit<Fields, string>(cluster, ['manager', 'options', 'secrets', ...COLLECTIONS]);

function differs(column: keyof Columns, before: Cluster, after: Cluster): boolean {
  if (column === 'options') return before.options !== after.options;
  if (column === 'secrets') return secretsOf(before) !== secretsOf(after);
  return !isEqual(detailsOf(before), detailsOf(after));
}
