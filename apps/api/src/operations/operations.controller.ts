import { Controller, Get, Header } from '@nestjs/common';
import { ApiProduces, ApiTags } from '@nestjs/swagger';
import { Registry } from 'prom-client';
import { DataSource } from 'typeorm';
import { z } from 'zod';
import { DatabaseServer } from '../database/database-server';
import { Access, Actor, Answers, FILTERS_CLUSTERS, Problem } from '../http';
import { Metrics } from './metrics';

const healthSchema = z.object({ status: z.literal('ok') }).meta({ id: 'Health' });
type Health = z.infer<typeof healthSchema>;

@ApiTags('Operations')
@Controller()
export class OperationsController {
  constructor(
    private readonly database: DataSource,
    private readonly server: DatabaseServer,
    private readonly metrics: Metrics,
  ) {}

  @Get('healthz')
  @Access('public')
  @Answers('Liveness: the process has started and answers', healthSchema)
  live(): Health {
    return { status: 'ok' };
  }

  @Get('readyz')
  @Access('public')
  @Answers('Readiness: the database answers too, and has room to write', healthSchema)
  async ready(): Promise<Health> {
    // The error's own message has a path, which is not for strangers.
    if (this.server.embedded?.diskFull()) throw new Problem(503, 'disk-full', "The database's disk is full.");
    await this.database.query('SELECT 1');
    return { status: 'ok' };
  }

  @Get('metrics')
  @Access('viewer', FILTERS_CLUSTERS)
  @Header('content-type', Registry.PROMETHEUS_CONTENT_TYPE)
  @ApiProduces('text/plain')
  @Answers('Metrics for Prometheus', z.string())
  scrape(@Actor() actor: Actor): Promise<string> {
    return this.metrics.textFor(actor);
  }
}
