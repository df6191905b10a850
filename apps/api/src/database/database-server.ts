import { MIGRATIONS } from '@berth/migrations';
import { Logger } from '@nestjs/common';
import pg from 'pg';
import { DataSource, type DataSourceOptions } from 'typeorm';
import type { Config } from '../config/config';
import { SetupError } from '../config/setup-error';
import { guardDisk } from './embedded/disk-space';
import { EmbeddedServer } from './embedded/embedded-server';
import { lockSchema, MIGRATIONS_TABLE } from './migrate';
import { watchForSilence } from './silence-watch';

export const APPLICATION_NAME = 'berth';

const CONNECT_TIMEOUT_MS = 2000;
const QUEUE_TIMEOUT_MS = 30_000;

/** The pool has one timeout for connecting and for waiting in turn. A dead server should show sooner. */
class ImpatientClient extends pg.Client {
  constructor(options: pg.ClientConfig) {
    super({ ...options, password: options.password, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  }
}

/** The PostgreSQL that Berth stores in: the one at `DATABASE_URL`, or else its own. */
export class DatabaseServer {
  private readonly logger = new Logger('Database');

  private constructor(
    private readonly url: string | undefined,
    readonly embedded?: EmbeddedServer,
  ) {}

  static async open({ databaseUrl, dataDir }: Config): Promise<DatabaseServer> {
    return new DatabaseServer(databaseUrl, databaseUrl ? undefined : await EmbeddedServer.start(dataDir));
  }

  async connect(entities: DataSourceOptions['entities'] = []): Promise<DataSource> {
    const dataSource = new DataSource({
      type: 'postgres',
      driver: pg,
      url: this.url,
      applicationName: APPLICATION_NAME,
      entities,
      migrations: MIGRATIONS,
      migrationsTableName: MIGRATIONS_TABLE,
      installExtensions: false,
      uuidExtension: 'pgcrypto',
      extra: this.poolOptions(),
      poolErrorHandler: (error: Error) => this.logger.warn(`Lost a connection: ${error.message}`),
    });
    if (this.embedded) {
      (await dataSource.initialize()).subscribers.push(guardDisk(this.embedded.folder));
      return dataSource;
    }
    await dataSource.initialize().catch((error: NodeJS.ErrnoException) => {
      throw new SetupError(`Cannot use the database at DATABASE_URL: ${error.message || error.code}`);
    });
    await requireUtf8(dataSource);
    const { master: pool } = dataSource.driver as unknown as { master: pg.Pool };
    watchForSilence(pool, () => new ImpatientClient({ connectionString: this.url }));
    return dataSource;
  }

  /** Keeps other processes from changing the schema during `work`, which may use any connection. */
  async alone(database: DataSource, work: () => Promise<void>): Promise<void> {
    if (this.embedded) return work();
    await database.transaction((transaction) => lockSchema(transaction).then(work));
  }

  async close(): Promise<void> {
    await this.embedded?.stop();
  }

  private poolOptions(): pg.PoolConfig {
    const { embedded } = this;
    const shared = { idleTimeoutMillis: 0, connectionTimeoutMillis: QUEUE_TIMEOUT_MS };
    if (!embedded) return { ...shared, max: 10, keepAlive: true, Client: ImpatientClient as never };
    const session = { user: 'postgres', database: 'postgres', ssl: false };
    return { ...shared, ...session, max: 1, stream: () => embedded.connect() };
  }
}

/** Another encoding would refuse or garble some user's text later. */
async function requireUtf8(database: DataSource): Promise<void> {
  const [{ server_encoding: encoding }] =
    await database.query<[{ server_encoding: string }]>('SHOW server_encoding');
  if (encoding === 'UTF8') return;
  await database.destroy();
  throw new SetupError(
    `The database at DATABASE_URL is in ${encoding}, and Berth needs UTF-8. Create one with "createdb --encoding=UTF8 --template=template0". ` +
      "If this one holds Berth's data, move that with pg_dump.",
  );
}

/** Opens the database for one piece of work, without migrating it. */
export async function withDatabase<Result>(
  config: Config,
  entities: DataSourceOptions['entities'],
  work: (database: DataSource) => Promise<Result>,
): Promise<Result> {
  const server = await DatabaseServer.open(config);
  try {
    const database = await server.connect(entities);
    return await work(database).finally(() => database.destroy());
  } finally {
    await server.close();
  }
}
