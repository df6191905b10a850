import { gunzipSync, gzipSync } from 'node:zlib';
import { concealStored, maskStoredChanges, maskStoredDiff } from '@berth/formats';
import type { Change, Diff, PacemakerCluster, Step } from '@berth/model';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { omit } from 'es-toolkit';
import { DataSource, type EntityManager } from 'typeorm';
import { ClusterRows } from '../clusters/storage/cluster-rows';
import { ClusterEntity } from '../clusters/storage/cluster.entity';
import { ItemTable } from '../clusters/storage/item-table';
import { SecretBox } from './secret-box';

const NEXT = `SELECT id FROM clusters WHERE id = $1 AND details ->> 'unconcealed' IS NOT NULL FOR UPDATE`;
const ENTRY = 'cluster_id = $1 AND revision = $2';

/** Before any request, hides the secrets that releases up to 0.2.0 left readable in a cluster and its history. */
@Injectable()
export class ConcealStored implements OnModuleInit {
  constructor(
    private readonly database: DataSource,
    private readonly rows: ClusterRows,
    private readonly box: SecretBox,
  ) {}

  async onModuleInit(): Promise<void> {
    const marked = await this.database.query<{ id: string }[]>(
      `SELECT id FROM clusters WHERE manager = 'pacemaker' AND details ->> 'unconcealed' IS NOT NULL`,
    );
    for (const { id } of marked) await this.database.transaction((manager) => this.conceal(manager, id));
  }

  private async conceal(manager: EntityManager, id: string): Promise<void> {
    // Another process may have done it meanwhile.
    if ((await manager.query<unknown[]>(NEXT, [id])).length === 0) return;
    const row = await manager.findOneByOrFail(ClusterEntity, { id });
    const { cluster, itemSet, locked } = (await this.rows.load(manager, row))!;
    await maskHistory(manager, id, cluster as PacemakerCluster);
    // Nothing else of it can be read until its key is back, and then this runs again.
    if (locked) return;
    const { options, kept, secrets, ...items } = concealStored(cluster as PacemakerCluster);
    for (const name of ['nodes', 'resources', 'rules'] as const)
      await new ItemTable(manager, itemSet, name).put(items[name], row.revision);
    const details = { ...omit(row.details as { unconcealed: true }, ['unconcealed']), kept };
    const sealed = secrets ? this.box.seal(JSON.stringify(secrets)) : null;
    await manager.update(ClusterEntity, { id }, { options, details, secrets: sealed });
  }
}

/** One entry at a time, since each can be many megabytes. */
async function maskHistory(manager: EntityManager, id: string, cluster: PacemakerCluster): Promise<void> {
  const entries = await manager.query<{ revision: number }[]>(
    'SELECT revision FROM history WHERE cluster_id = $1',
    [id],
  );
  for (const { revision } of entries) {
    const [{ content }] = await manager.query<[{ content: Buffer }]>(
      `SELECT content FROM history WHERE ${ENTRY}`,
      [id, revision],
    );
    const entry = JSON.parse(gunzipSync(content).toString()) as { steps: Step[]; diff: Diff };
    const steps = entry.steps.map(({ changes }) => ({ changes: maskStoredChanges(cluster, changes) }));
    const first: Change | undefined = steps.flatMap(({ changes }) => changes)[0];
    const masked = gzipSync(JSON.stringify({ ...entry, steps, diff: maskStoredDiff(cluster, entry.diff) }));
    await manager.query(`UPDATE history SET content = $3, first_change = $4 WHERE ${ENTRY}`, [
      id,
      revision,
      masked,
      first,
    ]);
  }
}
