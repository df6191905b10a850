import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';
import { camelCase } from 'es-toolkit';
import { problemSchema } from '../http/problem';
import { VERSION } from '../package-path';

export function openApiDocument(app: INestApplication): OpenAPIObject {
  const outline = new DocumentBuilder()
    .setTitle('Berth')
    .setDescription('Manage high-availability placement rules, and preview where every service would move.')
    .setVersion(VERSION)
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'API token' })
    .addGlobalResponse({
      status: 'default',
      description: 'An RFC 9457 problem document.',
      standardSchema: problemSchema,
    })
    .build();
  return SwaggerModule.createDocument(app, outline, {
    operationIdFactory: (controller, method) =>
      camelCase(`${controller.replace(/Controller$/, '')} ${method}`),
  });
}
