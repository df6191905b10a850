import {
  newNodeSchema,
  nodeSchema,
  nodeSettingsSchema,
  nodeStateSchema,
  type Change,
  type ClusterNode,
  type Results,
} from '@berth/model';
import { Body, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { ClustersService } from '../clusters.service';
import { requireItem } from '../items';
import type { StoredCluster } from '../storage/stored-cluster';
import { Call, ClusterCall, ClusterController, Reads, Stored, Writes } from './cluster-call';
import { fits, pageOf, pageQuerySchema, pageSchema, type Page } from './paging';

const querySchema = pageQuerySchema.extend({ state: nodeStateSchema.optional() });
const patchSchema = z.strictObject({ ...nodeSettingsSchema.shape, state: nodeStateSchema.optional() });

@ClusterController('nodes', 'Nodes')
export class NodesController {
  constructor(private readonly clusters: ClustersService) {}

  @Get()
  @Reads('List the nodes', pageSchema(nodeSchema))
  list(
    @Stored() stored: StoredCluster,
    @Query({ schema: querySchema }) query: z.infer<typeof querySchema>,
  ): Page<ClusterNode> {
    const nodes: ClusterNode[] = stored.cluster.nodes;
    const matching = nodes.filter(({ state }) => fits(query.state, state));
    return pageOf(matching, query, ({ name, attributes }) => [name, ...Object.values(attributes)]);
  }

  @Post()
  @Writes('Add a node', 201)
  add(
    @Call() call: ClusterCall,
    @Body({ schema: newNodeSchema }) node: z.infer<typeof newNodeSchema>,
  ): Promise<Results> {
    return this.clusters.change(call, () => ({ op: 'add-node', node }));
  }

  @Get(':node')
  @Reads('Read a node', nodeSchema)
  get(@Stored() stored: StoredCluster, @Param('node') node: string): ClusterNode {
    return requireItem(stored.cluster, 'nodes', node);
  }

  @Patch(':node')
  @Writes("Change a node's state, size, votes or attributes")
  update(
    @Call() call: ClusterCall,
    @Param('node') node: string,
    @Body({ schema: patchSchema }) body: z.infer<typeof patchSchema>,
  ): Promise<Results> {
    const { state, ...settings } = body;
    const changes: Change[] = [];
    if (Object.keys(settings).length > 0) changes.push({ op: 'set-node', node, settings });
    if (state) changes.push({ op: 'set-node-state', node, state });
    return this.clusters.write(
      call,
      (cluster) => requireItem(cluster, 'nodes', node) && { steps: [{ changes }], include: ['diff'] },
    );
  }

  @Delete(':node')
  @Writes('Delete a node that holds nothing')
  remove(@Call() call: ClusterCall, @Param('node') node: string): Promise<Results> {
    return this.clusters.changeItem(call, 'nodes', node, { op: 'delete-node', node });
  }
}
