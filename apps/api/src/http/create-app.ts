import { LIMITS } from '@berth/model';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { once } from 'es-toolkit';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { Gate } from '../access/gate';
import { AppModule } from '../app.module';
import type { Config } from '../config/config';
import type { DatabaseServer } from '../database/database-server';
import { openApiDocument } from '../openapi/document';
import { JsonLogger } from '../operations/json-logger';
import { RequestLog } from '../operations/request-log';
import { protectBrowsers } from './browser-safety';
import { JsonAdapter } from './json-adapter';
import { ofStatus, ProblemFilter, sendProblem } from './problem.filter';
import { BODY_LIMITS, parseRequestBodies } from './request-bodies';
import { serveStaticFiles } from './static-files';
import { ValidationPipe } from './validation.pipe';

/** The whole application, migrated and ready to listen. */
export async function createApp(config: Config, database: DatabaseServer): Promise<NestFastifyApplication> {
  const app = await NestFactory.create<NestFastifyApplication>(
    AppModule.forRoot(config, database),
    createAdapter(config),
    { logger: new JsonLogger(config.logLevel), abortOnError: false, bodyParser: false },
  );
  app.useGlobalPipes(new ValidationPipe()).useGlobalFilters(new ProblemFilter());

  protectBrowsers(app, config);

  const server = app.getHttpAdapter().getInstance();
  app.get(Gate).install(server);
  app.get(RequestLog).install(server);
  parseRequestBodies(server);
  await serveStaticFiles(server);
  server.get(
    '/api/openapi.json',
    { config: { access: 'public' } },
    once(() => openApiDocument(app)),
  );
  return app.init();
}

function createAdapter({ tls, trustedProxies }: Config): JsonAdapter {
  const options = {
    ...(tls && { https: tls }),
    trustProxy: trustedProxies,
    bodyLimit: BODY_LIMITS.bytes,
    requestTimeout: 300_000,
    return503OnClosing: false,
    // Percent-encoding takes up to nine bytes for a character of a name.
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: LIMITS.nameLength * 9 },
    frameworkErrors: (error: FastifyError, _: FastifyRequest, reply: FastifyReply) =>
      sendProblem(reply, ofStatus(error.statusCode ?? 400, error.message)),
    skipMiddie: true,
  };
  return new JsonAdapter(options);
}
