import { Injectable, Logger } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Histogram } from 'prom-client';
import { Config } from '../config/config';
import { Metrics } from './metrics';

/** Times every request, and logs writes and failures. No header, query or body reaches the log. */
@Injectable()
export class RequestLog {
  private readonly logger = new Logger('Request');
  private readonly durations: Histogram;
  private readonly logsReads: boolean;

  constructor({ registry }: Metrics, { logLevel }: Config) {
    this.logsReads = logLevel === 'debug';
    this.durations = new Histogram({
      name: 'berth_http_request_duration_seconds',
      help: 'Time taken to answer.',
      labelNames: ['method', 'route', 'status'],
      buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10],
      registers: [registry],
    });
  }

  install(server: FastifyInstance): void {
    server.addHook('onResponse', (request, reply, done) => {
      this.record(request, reply);
      done();
    });
  }

  private record(request: FastifyRequest, { statusCode: status, elapsedTime }: FastifyReply): void {
    const { method, routeOptions, actor } = request;
    this.durations.observe({ method, route: routeOptions.url ?? 'none', status }, elapsedTime / 1000);

    // What a viewer may call changes no cluster, a preview's POST included.
    const isRead = method === 'GET' || method === 'HEAD' || routeOptions.config.access === 'viewer';
    if (isRead && status < 400 && !this.logsReads) return;
    const path = request.url.split('?', 1)[0]?.slice(0, 500);
    const ms = Math.round(elapsedTime);
    this.logger.log({ msg: 'request', method, path, status, ms, actor: actor?.name, address: request.ip });
  }
}
