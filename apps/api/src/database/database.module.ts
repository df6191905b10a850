import { Module, type DynamicModule } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import type { DataSource, DataSourceOptions } from 'typeorm';
import { DatabaseServer } from './database-server';
import { Housekeeping } from './housekeeping';
import { migrate } from './migrate';

@Module({})
export class DatabaseModule {
  static forRoot(server: DatabaseServer): DynamicModule {
    const typeOrm = TypeOrmModule.forRootAsync({
      useFactory: () => ({ type: 'postgres', autoLoadEntities: true, toRetry: () => false }),
      dataSourceFactory: (options) => connectAndMigrate(server, options?.entities),
    });
    return {
      module: DatabaseModule,
      global: true,
      imports: [typeOrm],
      providers: [{ provide: DatabaseServer, useFactory: () => server }, Housekeeping],
      exports: [DatabaseServer],
    };
  }
}

async function connectAndMigrate(
  server: DatabaseServer,
  entities: DataSourceOptions['entities'],
): Promise<DataSource> {
  const dataSource = await server.connect(entities);
  try {
    await dataSource.transaction((transaction) => migrate(transaction));
    return dataSource;
  } catch (error) {
    await dataSource.destroy();
    throw error;
  }
}
