import { compareText, Refusal, type Cluster } from '@berth/model';
import { reserveIn, standbySettingsSchema, type NodePool, type StandbySettings } from '@berth/planning';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { ClusterStore, type ClusterCall, type Revision } from '../../clusters';
import { NodePoolEntity, StandbySettingsEntity } from './pool.entities';

type Writer = Pick<ClusterCall, 'name' | 'actor'>;

/** The node pools and standby settings of each cluster. They are read by the cluster's id. */
@Injectable()
export class PoolStore {
  constructor(
    private readonly database: DataSource,
    private readonly store: ClusterStore,
  ) {}

  list(clusterId: string): Promise<NodePool[]> {
    return readPools(this.database.manager, clusterId);
  }

  async get(clusterId: string, name: string): Promise<NodePool> {
    return poolNamed(await this.list(clusterId), name);
  }

  /** Stores the pools that `edit` makes of those there are now. */
  async put(
    writer: Writer,
    summary: string,
    edit: (pools: NodePool[], cluster: Cluster) => NodePool[],
  ): Promise<NodePool[]> {
    let pools: NodePool[] = [];
    await this.record(writer, summary, async (manager, { id, cluster }) => {
      pools = edit(await readPools(manager, id), cluster);
      await manager.upsert(
        NodePoolEntity,
        pools.map((pool) => toRow(id, pool)),
        ['clusterId', 'name'],
      );
    });
    return pools;
  }

  remove(writer: Writer, name: string): Promise<void> {
    return this.record(writer, `Deleted the node pool ${name}.`, async (manager, { id }) => {
      const { affected } = await manager.delete(NodePoolEntity, { clusterId: id, name });
      if (!affected) throw missingPool(name);
    });
  }

  async settings(clusterId: string): Promise<StandbySettings> {
    const row = await this.database.manager.findOneBy(StandbySettingsEntity, { clusterId });
    if (!row) return standbySettingsSchema.parse({});
    return { reserve: { cpu: row.reserveCpu, memory: row.reserveMemory }, zones: row.zones };
  }

  async putSettings(writer: Writer, settings: StandbySettings): Promise<void> {
    reserveIn(settings);
    const { reserve, zones } = settings;
    const row = { reserveCpu: reserve.cpu, reserveMemory: reserve.memory, zones };
    await this.record(writer, 'Changed the standby settings.', (manager, { id }) =>
      manager.upsert(StandbySettingsEntity, { clusterId: id, ...row }, ['clusterId']),
    );
  }

  /** As a write to the cluster, so that edits take turns, enter its history and reach other dashboards. */
  private async record(
    { name, actor }: Writer,
    summary: string,
    inTransaction: Revision['inTransaction'],
  ): Promise<void> {
    await this.store.update(name, ({ cluster }) => ({
      kind: 'changes',
      actor,
      summary,
      after: cluster,
      inTransaction,
    }));
  }
}

export function poolNamed(pools: NodePool[], name: string): NodePool {
  const pool = pools.find((other) => other.name === name);
  if (!pool) throw missingPool(name);
  return pool;
}

function missingPool(name: string): Refusal {
  return new Refusal('unknown-pool', `The cluster has no node pool "${name}".`, {}, 'missing');
}

async function readPools(manager: EntityManager, clusterId: string): Promise<NodePool[]> {
  const rows = await manager.findBy(NodePoolEntity, { clusterId });
  return rows.map(fromRow).sort((a, b) => compareText(a.name, b.name));
}

function toRow(clusterId: string, { standby, leftFree, ...fields }: NodePool): NodePoolEntity {
  const quantities = { leftFreeCpu: leftFree.cpu, leftFreeMemory: leftFree.memory };
  return { clusterId, ...fields, ...quantities, standby: standby === null ? null : String(standby) };
}

function fromRow(row: NodePoolEntity): NodePool {
  const { clusterId: _, standby, leftFreeCpu: cpu, leftFreeMemory: memory, ...fields } = row;
  const isCount = standby !== null && !standby.endsWith('%');
  return { ...fields, standby: isCount ? Number(standby) : standby, leftFree: { cpu, memory } };
}
