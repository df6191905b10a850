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
import { Call, ClusterCall, ClusterController, Reads, Writes } from './cluster-call';
import { ClusterDesk, requireItem } from './cluster-desk';
import { fits, pageOf, pageQuerySchema, pageSchema, type Page } from './paging';

const querySchema = pageQuerySchema.extend({ state: nodeStateSchema.optional() });
const patchSchema = z.strictObject({ ...nodeSettingsSchema.shape, state: nodeStateSchema.optional() });

@ClusterController('nodes', 'Nodes')
export class NodesController {
  constructor(private readonly desk: ClusterDesk) {}

  @Get()
  @Reads('List the nodes', pageSchema(nodeSchema))
  async list(
    @Call() call: ClusterCall,
    @Query({ schema: querySchema }) query: z.infer<typeof querySchema>,
  ): Promise<Page<ClusterNode>> {
    const nodes: ClusterNode[] = (await this.desk.read(call)).simulation.cluster.nodes;
    const matching = nodes.filter(({ state }) => fits(query.state, state));
    return pageOf(matching, query, ({ name, attributes }) => [name, ...Object.values(attributes)]);
  }

  @Post()
  @Writes('Add a node', 201)
  add(
    @Call() call: ClusterCall,
    @Body({ schema: newNodeSchema }) node: z.infer<typeof newNodeSchema>,
  ): Promise<Results> {
    return this.desk.change(call, () => ({ op: 'add-node', node }));
  }

  @Get(':node')
  @Reads('Read a node', nodeSchema)
  get(@Call() call: ClusterCall, @Param('node') node: string): Promise<ClusterNode> {
    return this.desk.item(call, 'nodes', node);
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
    return this.desk.write(
      call,
      (cluster) => requireItem(cluster, 'nodes', node) && { steps: [{ changes }], include: ['diff'] },
    );
  }

  @Delete(':node')
  @Writes('Delete a node that holds nothing')
  remove(@Call() call: ClusterCall, @Param('node') node: string): Promise<Results> {
    return this.desk.changeItem(call, 'nodes', node, { op: 'delete-node', node });
  }
}
