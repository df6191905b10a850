import { alreadyExists, listOf, Refusal } from '@berth/model';
import {
  checkPlaceOf,
  MOST_MANIFEST_CHARACTERS,
  nodeGroupsSchema,
  nodePoolSchema,
  poolNameSchema,
  withImported,
  type NodeGroups,
  type NodePool,
} from '@berth/planning';
import { Body, Delete, Get, Param, Post, Put } from '@nestjs/common';
import { z } from 'zod';
import { Call, ClusterCall, ClusterController, Reads, Stored, type StoredCluster } from '../../clusters';
import { Compute } from '../../compute';
import { Access, Answers } from '../../http';
import { poolNamed, PoolStore } from './pool-store';

const importSchema = z.strictObject({
  manifest: z.string().max(MOST_MANIFEST_CHARACTERS).describe('One or more NodeGroups, as YAML or JSON.'),
});

export const PoolName = (): ParameterDecorator => Param('pool', { schema: poolNameSchema });

@ClusterController('node-pools', 'Standby')
export class NodePoolsController {
  constructor(
    private readonly pools: PoolStore,
    private readonly compute: Compute,
  ) {}

  @Get()
  @Reads('List the node pools', z.object({ items: z.array(nodePoolSchema) }))
  async list(@Stored() stored: StoredCluster): Promise<{ items: NodePool[] }> {
    return { items: await this.pools.list(stored.id) };
  }

  @Post()
  @Access('operator')
  @Answers('Add a node pool', nodePoolSchema, 201)
  async add(@Call() call: ClusterCall, @Body({ schema: nodePoolSchema }) pool: NodePool): Promise<NodePool> {
    await this.pools.put(call, `Added the node pool ${pool.name}.`, (pools, cluster) => {
      if (pools.some((other) => other.name === pool.name)) throw alreadyExists('pool', pool.name);
      checkPlaceOf(pool, pools, cluster);
      return [pool];
    });
    return pool;
  }

  @Post('import')
  @Access('operator')
  @Answers('Add or replace node pools from a Deckhouse NodeGroup manifest', nodeGroupsSchema)
  async import(
    @Call() call: ClusterCall,
    @Stored() stored: StoredCluster,
    @Body({ schema: importSchema }) body: { manifest: string },
  ): Promise<NodeGroups> {
    const { pools, notes } = await this.compute.run('nodeGroups', stored, body.manifest);
    const summary = `Imported node pools: ${listOf(pools.map(({ name }) => name))}.`;
    return {
      pools: await this.pools.put(call, summary, (known, cluster) => withImported(known, pools, cluster)),
      notes,
    };
  }

  @Get(':pool')
  @Reads('Read a node pool', nodePoolSchema)
  read(@Stored() stored: StoredCluster, @PoolName() pool: string): Promise<NodePool> {
    return this.pools.get(stored.id, pool);
  }

  @Put(':pool')
  @Access('operator')
  @Answers('Replace a node pool', nodePoolSchema)
  async replace(
    @Call() call: ClusterCall,
    @PoolName() poolName: string,
    @Body({ schema: nodePoolSchema }) pool: NodePool,
  ): Promise<NodePool> {
    if (pool.name !== poolName)
      throw new Refusal('name-mismatch', `The path names ${poolName}, but the body ${pool.name}.`);
    await this.pools.put(call, `Changed the node pool ${poolName}.`, (pools, cluster) => {
      poolNamed(pools, poolName);
      checkPlaceOf(pool, pools, cluster);
      return [pool];
    });
    return pool;
  }

  @Delete(':pool')
  @Access('operator')
  @Answers('Delete a node pool')
  remove(@Call() call: ClusterCall, @PoolName() pool: string): Promise<void> {
    return this.pools.remove(call, pool);
  }
}
