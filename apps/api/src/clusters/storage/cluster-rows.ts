import { simulate } from '@berth/engine';
import { COLLECTIONS, itemsOf, type Cluster, type Collection, type Edit, type ItemOf } from '@berth/model';
import { Injectable } from '@nestjs/common';
import { attempt, isEqual, omit } from 'es-toolkit';
import type { EntityManager } from 'typeorm';
import { SecretBox } from '../../secrets/secret-box';
import { ClusterEntity } from './cluster.entity';
import { ItemTable } from './item-table';
import type { Commit, StoredCluster } from './stored-cluster';

type Columns = Pick<ClusterEntity, 'options' | 'details' | 'secrets'>;
type Fields = Record<string, unknown>;

const PROXMOX_ONLY: Collection[] = ['groups', 'guests'];

/** Turns a cluster into rows and back. Every call is part of its caller's transaction. */
@Injectable()
export class ClusterRows {
  constructor(private readonly box: SecretBox) {}

  async load(manager: EntityManager, row: ClusterEntity): Promise<StoredCluster> {
    const { id, name, revision, connected, updatedAt, secrets } = row;
    const fields: Fields = { manager: row.manager, options: row.options, ...row.details };
    for (const collection of COLLECTIONS) {
      if (row.manager !== 'proxmox' && PROXMOX_ONLY.includes(collection)) continue;
      fields[collection] = await new ItemTable(manager, id, collection).read();
    }
    const [locked, opened] = attempt<string | null, Error>(() => secrets && this.box.open(secrets));
    if (opened) fields.secrets = JSON.parse(opened);
    const simulation = simulate(fields as Cluster, new Date());
    return { id, name, revision, connected, updatedAt, simulation, ...(locked && { locked }) };
  }

  /** Writes only what differs from the state before. */
  async save(commit: Commit, wasLocked: boolean): Promise<void> {
    const { manager, stored, before, after, diff, kind } = commit;
    const { id, name, revision, connected, updatedAt } = stored;
    const row = { revision, connected, updatedAt };
    if (kind === 'create') {
      await manager.insert(ClusterEntity, {
        id,
        name,
        manager: after.manager,
        ...row,
        ...this.columns(after),
      });
    } else {
      const changed = (column: keyof Columns): boolean => wasLocked || differs(column, before, after);
      await manager.update(ClusterEntity, { id }, { ...row, ...this.columns(after, changed) });
    }
    for (const collection of COLLECTIONS) {
      const edits: Edit<ItemOf<Collection>>[] = diff[collection];
      const table = new ItemTable(manager, id, collection);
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
