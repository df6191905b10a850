import { clusterSummarySchema, type ClusterSummary, type Prediction } from '@berth/model';
import { Body, Delete, Get, Patch, Post, Query } from '@nestjs/common';
import {
  Call,
  ClusterCall,
  ClusterController,
  ClusterStore,
  Reads,
  Stored,
  type StoredCluster,
} from '../clusters';
import { Compute, type Json } from '../compute';
import { Access, Answers } from '../http';
import {
  commandsRequestSchema,
  commandsSchema,
  connectionSchema,
  connectionSettingsSchema,
  copyRequestSchema,
  noQuerySchema,
} from './connection.schemas';
import type {
  Commands,
  CommandsRequest,
  Connection,
  ConnectionSettings,
  CopyRequest,
} from './connection.schemas';
import { targetOf } from './connection.entity';
import { Connections } from './connections.service';
import { SyncService } from './sync.service';
import {
  predictionListSchema,
  predictionQuerySchema,
  type PredictionQuery,
} from './predictions/prediction.schemas';
import { Predictions } from './predictions/predictions.service';

@ClusterController('', 'Connections')
export class ClusterConnectionController {
  constructor(
    private readonly store: ClusterStore,
    private readonly connections: Connections,
    private readonly syncs: SyncService,
    private readonly predictions: Predictions,
    private readonly compute: Compute,
  ) {}

  @Get('connection')
  @Reads("Read a cluster's connection, and how old its data is", connectionSchema)
  get(@Call() { name }: ClusterCall): Promise<Connection> {
    return this.connections.get(name);
  }

  @Patch('connection')
  @Access('administrator')
  @Answers("Change a connection's settings", connectionSchema)
  change(
    @Call() { name }: ClusterCall,
    @Body({ schema: connectionSettingsSchema }) settings: ConnectionSettings,
    @Query({ schema: noQuerySchema }) _query: object,
  ): Promise<Connection> {
    return this.connections.change(name, settings);
  }

  @Delete('connection')
  @Access('administrator')
  @Answers('Forget the token, and keep the cluster as a standalone one')
  disconnect(
    @Call() { name, actor }: ClusterCall,
    @Query({ schema: noQuerySchema }) _query: object,
  ): Promise<void> {
    return this.connections.disconnect(name, actor);
  }

  @Post('connection/sync')
  @Access('operator')
  @Answers('Read the live cluster now', connectionSchema)
  sync(@Call() { name }: ClusterCall): Promise<Connection> {
    return this.connections.sync(name);
  }

  @Delete('connection/interruption')
  @Access('operator')
  @Answers('Dismiss the report of a write that stopped midway')
  dismissInterruption(@Call() { name }: ClusterCall): Promise<void> {
    return this.connections.dismissInterruption(name);
  }

  @Get('predictions')
  @Reads('List what Berth predicted of the live cluster, and whether it held', predictionListSchema)
  async listPredictions(
    @Call() { name }: ClusterCall,
    @Query({ schema: predictionQuerySchema }) { limit }: PredictionQuery,
  ): Promise<{ items: Prediction[] }> {
    return { items: await this.predictions.list((await this.store.read(name)).id, limit) };
  }

  @Post('commands')
  @Reads('Give a draft of a Proxmox cluster as ha-manager commands', commandsSchema)
  async commands(
    @Stored() stored: StoredCluster,
    @Body({ schema: commandsRequestSchema }) { steps }: CommandsRequest,
  ): Promise<Json<Commands>> {
    const connection = stored.connected ? await this.syncs.connectionOf(stored) : null;
    const target = connection && targetOf(connection);
    return this.compute.json('commands', stored, { steps, target });
  }

  @Post('copy')
  @Access('operator')
  @Answers('Copy a cluster to a standalone one', clusterSummarySchema, 201)
  async copy(
    @Call() { name, actor }: ClusterCall,
    @Body({ schema: copyRequestSchema }) copy: CopyRequest,
    @Query({ schema: noQuerySchema }) _query: object,
  ): Promise<ClusterSummary> {
    const { cluster } = await this.store.read(name);
    const summary = `Copied from ${name}.`;
    return this.store.summaryOf(await this.store.create(copy.name, { actor, after: cluster, summary }));
  }
}
