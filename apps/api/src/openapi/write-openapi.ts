import { writeFile } from 'node:fs/promises';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { AppModule } from '../app.module';
import { Config } from '../config/config';
import { packagePath } from '../package-path';
import { openApiDocument } from './document';

// A preview reads the routes and constructs nothing, so it needs no database.
const root = AppModule.forRoot(new Config({}), undefined as never);
const app = await NestFactory.create(root, new FastifyAdapter(), { preview: true, logger: ['error'] });
await writeFile(packagePath('dist/openapi.json'), JSON.stringify(openApiDocument(app)));
