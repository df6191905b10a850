import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { Config } from './config/config';
import { DatabaseServer } from './database/database-server';
import { createApp } from './http/create-app';

export interface Berth {
  app: NestFastifyApplication;
  close: () => Promise<void>;
}

/** The application with its database, which outlives every module. */
export async function openBerth(config: Config): Promise<Berth> {
  const database = await DatabaseServer.open(config);
  try {
    const diskFull = database.embedded?.diskFull();
    if (diskFull) throw diskFull;
    const app = await createApp(config, database);
    return { app, close: () => app.close().finally(() => database.close()) };
  } catch (error) {
    await database.close();
    throw error;
  }
}
