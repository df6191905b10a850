import { compareText, Refusal } from '@berth/model';
import { reserveIn, standbySettingsSchema, type NodePool, type StandbySettings } from '@berth/planning';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { ClusterEntity } from '../../clusters/storage/cluster.entity';
import { NodePoolEntity, StandbySettingsEntity } from './pool.entities';

/** The node pools and standby settings of each cluster, by the cluster's id. */
@Injectable()
export class PoolStore {
  constructor(private readonly database: DataSource) {}

  list(clusterId: string): Promise<NodePool[]> {
    return readPools(this.database.manager, clusterId);
  }

  async get(clusterId: string, name: string): Promise<NodePool> {
    return poolNamed(await this.list(clusterId), name);
  }

  /** Stores the pools that `edit` makes of those there are now. Edits of one cluster's pools take turns. */
  put(clusterId: string, edit: (pools: NodePool[]) => NodePool[]): Promise<NodePool[]> {
    return this.locked(clusterId, async (manager) => {
      const pools = edit(await readPools(manager, clusterId));
      await manager.upsert(
        NodePoolEntity,
        pools.map((pool) => toRow(clusterId, pool)),
        ['clusterId', 'name'],
      );
      return pools;
    });
  }

  async remove(clusterId: string, name: string): Promise<void> {
    const { affected } = await this.locked(clusterId, (manager) =>
      manager.delete(NodePoolEntity, { clusterId, name }),
    );
    if (!affected) throw missingPool(name);
  }

  async settings(clusterId: string): Promise<StandbySettings> {
    const row = await this.database.manager.findOneBy(StandbySettingsEntity, { clusterId });
    if (!row) return standbySettingsSchema.parse({});
    return { reserve: { cpu: row.reserveCpu, memory: row.reserveMemory }, zones: row.zones };
  }

  async putSettings(clusterId: string, settings: StandbySettings): Promise<void> {
    reserveIn(settings);
    const { reserve, zones } = settings;
    const row = { clusterId, reserveCpu: reserve.cpu, reserveMemory: reserve.memory, zones };
    await this.locked(clusterId, (manager) => manager.upsert(StandbySettingsEntity, row, ['clusterId']));
  }

  private locked<Result>(id: string, work: (manager: EntityManager) => Promise<Result>): Promise<Result> {
    return this.database.transaction(async (manager) => {
      const cluster = await manager.findOne(ClusterEntity, {
        select: { id: true },
        where: { id },
        lock: { mode: 'pessimistic_write' },
      });
      if (!cluster) throw new Refusal('unknown-cluster', 'The cluster has just been deleted.', {}, 'missing');
      return work(manager);
    });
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
