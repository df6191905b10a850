import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { DataSource } from 'typeorm';
import { z } from 'zod';
import { Access, Answers } from '../http';

const healthSchema = z.object({ status: z.literal('ok') }).meta({ id: 'Health' });
type Health = z.infer<typeof healthSchema>;

@ApiTags('Operations')
@Controller()
export class HealthController {
  constructor(private readonly dataSource: DataSource) {}

  @Get('healthz')
  @Access('public')
  @Answers('Liveness: the process has started and answers', healthSchema)
  live(): Health {
    return { status: 'ok' };
  }

  @Get('readyz')
  @Access('public')
  @Answers('Readiness: the database answers too', healthSchema)
  async ready(): Promise<Health> {
    await this.dataSource.query('SELECT 1');
    return { status: 'ok' };
  }
}
