import {
  schedulerInputRequestSchema,
  schedulerInputSchema,
  timelineRequestSchema,
  timelineSchema,
  type SchedulerInputRequest,
  type Timeline,
  type TimelineRequest,
} from '@berth/model';
import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Compute, noCluster, type Json } from '../../compute';
import { Access, Answers, FILTERS_CLUSTERS } from '../../http';

/** Answers from the request's files alone, and stores nothing. */
@Controller('api/v1/timeline')
@ApiTags('Timeline')
export class TimelineController {
  constructor(private readonly compute: Compute) {}

  @Post()
  @Access('operator', FILTERS_CLUSTERS)
  @Answers('Tell what a Pacemaker cluster did, and why, from its scheduler inputs', timelineSchema)
  timeline(@Body({ schema: timelineRequestSchema }) body: TimelineRequest): Promise<Json<Timeline>> {
    return this.compute.json('timeline', noCluster(), body, { isLong: true });
  }

  @Post('input')
  @Access('operator', FILTERS_CLUSTERS)
  @Answers('Unpack one scheduler input, to import it as a cluster', schedulerInputSchema)
  input(
    @Body({ schema: schedulerInputRequestSchema }) body: SchedulerInputRequest,
  ): Promise<Json<{ cib: string }>> {
    return this.compute.json('schedulerInput', noCluster(), body);
  }
}
