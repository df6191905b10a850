import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, Actor, Answers, FILTERS_CLUSTERS, sees } from '../http';
import {
  connectionListSchema,
  connectionSchema,
  inspectionListSchema,
  inspectionRequestSchema,
  newConnectionSchema,
  noQuerySchema,
} from './connection.schemas';
import type { Connection, Inspection, InspectionRequest, NewConnection } from './connection.schemas';
import { Connections } from './connections.service';

@ApiTags('Connections')
@Controller('api/v1/connections')
export class ConnectionsController {
  constructor(private readonly connections: Connections) {}

  @Get()
  @Access('viewer', FILTERS_CLUSTERS)
  @Answers('List the connections to live clusters', connectionListSchema)
  async list(@Actor() actor: Actor): Promise<{ items: Connection[] }> {
    return { items: (await this.connections.list()).filter(({ cluster }) => sees(actor, cluster)) };
  }

  @Post()
  @Access('administrator')
  @Answers('Connect to a live Proxmox cluster, as a new cluster', connectionSchema, 201)
  connect(
    @Body({ schema: newConnectionSchema }) body: NewConnection,
    @Actor() actor: Actor,
    @Query({ schema: noQuerySchema }) _query: object,
  ): Promise<Connection> {
    return this.connections.connect(body, actor);
  }

  @Post('inspect')
  @Access('administrator')
  @Answers("Fetch the nodes' certificates, to confirm them", inspectionListSchema)
  async inspect(
    @Body({ schema: inspectionRequestSchema }) { addresses }: InspectionRequest,
  ): Promise<{ items: Inspection[] }> {
    return { items: await this.connections.inspect(addresses) };
  }
}
