import { LIMITS } from '@berth/model';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { once } from 'es-toolkit';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { Gate } from '../access/gate';
import { AppModule } from '../app.module';
import type { Config } from '../config/config';
import type { DatabaseServer } from '../database/database-server';
import { openApiDocument } from '../openapi/document';
import { JsonLogger } from '../operations/json-logger';
import { protectBrowsers } from './browser-safety';
import { ofStatus, ProblemFilter, sendProblem } from './problem.filter';
import { serveStaticFiles } from './static-files';
import { ValidationPipe } from './validation.pipe';

/** JSON's escapes make an import's text longer than its files. */
export const BODY_BYTES = LIMITS.importBytes * 1.25;

/** The whole application, migrated and ready to listen. */
export async function createApp(config: Config, database: DatabaseServer): Promise<NestFastifyApplication> {
  const app = await NestFactory.create<NestFastifyApplication>(
    AppModule.forRoot(config, database),
    createAdapter(config),
    { logger: new JsonLogger(config.logLevel), abortOnError: false },
  );
  app.useGlobalPipes(new ValidationPipe()).useGlobalFilters(new ProblemFilter());

  protectBrowsers(app, config);

  const server = app.getHttpAdapter().getInstance();
  app.get(Gate).install(server);
  await serveStaticFiles(server);
  server.get(
    '/api/openapi.json',
    { config: { access: 'public' } },
    once(() => openApiDocument(app)),
  );
  return app.init();
}

function createAdapter({ tls, trustedProxies }: Config): FastifyAdapter {
  const options = {
    ...(tls && { https: tls }),
    trustProxy: trustedProxies,
    bodyLimit: BODY_BYTES,
    // Percent-encoding takes up to nine bytes for a character of a name.
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: LIMITS.nameLength * 9 },
    frameworkErrors: (error: FastifyError, _: FastifyRequest, reply: FastifyReply) =>
      sendProblem(reply, ofStatus(error.statusCode ?? 400, error.message)),
    skipMiddie: true,
  };
  return new FastifyAdapter(options);
}
