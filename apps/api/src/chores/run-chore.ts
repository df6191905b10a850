import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { Refusal } from '@berth/model';
import { ACCESS_ENTITIES } from '../access/access.module';
import type { Config } from '../config/config';
import { SetupError } from '../config/setup-error';
import { withDatabase } from '../database/database-server';
import { embeddedFolder } from '../database/embedded/embedded-server';
import { connectToHolder } from '../database/embedded/folder-lock';
import { executedMigrations, refuseNewerData } from '../database/migrate';
import { doChore, type ChoreName } from './chores';

type Output = AsyncIterable<string | Buffer>;

/** Does a chore on data that is already there: here, or in the server that has the embedded database open. */
export async function runChore<Result>(
  config: Config,
  [name, argument = '']: [ChoreName, string?],
  consume: (output: Output) => Promise<Result>,
): Promise<Result> {
  if (!config.databaseUrl) {
    const folder = embeddedFolder(config.dataDir);
    if (!existsSync(folder)) throw noData(config.dataDir);
    const server = await connectToHolder(folder);
    if (server) return consume(await ask(server, `/${name}/${encodeURIComponent(argument)}`));
  }
  return withDatabase(config, ACCESS_ENTITIES, async (database) => {
    const migrations = await database.transaction(executedMigrations);
    if (migrations.length === 0) throw noData('the database');
    refuseNewerData(migrations, 'The database');
    return consume(doChore(name, database, argument)).catch((error: unknown) => {
      throw error instanceof Refusal ? new SetupError(error.message) : error;
    });
  });
}

async function ask(server: Socket, path: string): Promise<Output> {
  const [response] = (await once(get({ path, createConnection: () => server }), 'response').catch(() => {
    throw new SetupError('Another Berth process has the database open, and is not ready. Try again.');
  })) as [IncomingMessage];
  if (response.statusCode !== 200) throw new SetupError(await text(response));
  return response;
}

function noData(place: string): SetupError {
  return new SetupError(
    `Berth has no data in ${place}. Set BERTH_DATA_DIR or DATABASE_URL as for "berth serve".`,
  );
}
