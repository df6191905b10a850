import { Body, Controller, Get, Put } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import { Call, ClusterCall, ClusterController, Reads, Stored, type StoredCluster } from '../clusters';
import { Access, Answers, FILTERS_CLUSTERS, sees } from '../http';
import { fleetEntrySchema, labelsSchema, type FleetEntry, type Labels } from './fleet.schemas';
import { FleetService } from './fleet.service';

@ApiTags('Clusters')
@Controller('api/v1/fleet')
export class FleetController {
  constructor(private readonly fleet: FleetService) {}

  @Get()
  @Access('viewer', FILTERS_CLUSTERS)
  @Answers("List every cluster's labels and verdict", z.object({ items: z.array(fleetEntrySchema) }))
  async list(@Call() { actor }: ClusterCall): Promise<{ items: FleetEntry[] }> {
    return { items: await this.fleet.list((name) => sees(actor, name)) };
  }
}

@ClusterController('labels', 'Clusters')
export class LabelsController {
  constructor(private readonly fleet: FleetService) {}

  @Get()
  @Reads("Read a cluster's labels", labelsSchema)
  async read(@Stored() { id }: StoredCluster): Promise<Labels> {
    return { labels: await this.fleet.labelsOf(id) };
  }

  @Put()
  @Access('operator')
  @Answers("Set a cluster's labels", labelsSchema)
  async put(@Call() call: ClusterCall, @Body({ schema: labelsSchema }) body: Labels): Promise<Labels> {
    await this.fleet.setLabels(call, body.labels);
    return body;
  }
}
