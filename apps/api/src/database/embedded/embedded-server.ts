import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chmod, mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { MessageChannel, Worker } from 'node:worker_threads';
import { Logger } from '@nestjs/common';
import { SetupError } from '../../config/setup-error';
import { packagePath } from '../../package-path';
import { DiskFull, hasRoom } from './disk-space';
import { FolderLock } from './folder-lock';
import { PortSocket } from './port-socket';

/** The release of PostgreSQL inside the pinned PGlite, which opens the folders of no other. */
export const POSTGRES_MAJOR = '19';

export const embeddedFolder = (dataDir: string): string => join(dataDir, 'database');

const NEW_DATABASE_BYTES = 48 * 2 ** 20;

/** PostgreSQL in a worker thread, so that a long query leaves the event loop free. */
export class EmbeddedServer {
  /** None after it has run out of disk, until the next connection starts another. */
  private worker: Promise<Worker> | undefined;
  private needsRoom = false;

  private constructor(
    readonly lock: FolderLock,
    readonly folder: string,
  ) {}

  static async start(dataDir: string): Promise<EmbeddedServer> {
    const folder = embeddedFolder(dataDir);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await chmod(folder, 0o700);
    const server = new EmbeddedServer(await FolderLock.take(folder), folder);
    try {
      const postgres = join(folder, 'postgres');
      await checkRelease(postgres);
      if (!existsSync(postgres) && !hasRoom(folder, NEW_DATABASE_BYTES)) throw new DiskFull(folder);
      await server.running();
      return server;
    } catch (error) {
      await server.lock.release();
      throw error;
    }
  }

  /** Each connection has its own channel, so that no client gets the replies meant for the one before. */
  connect(): Duplex {
    const { port1, port2 } = new MessageChannel();
    const socket = new PortSocket(port1, () => this.diskFull());
    this.running().then(
      (worker) => worker.postMessage(port2, [port2]),
      (error: Error) => socket.destroy(error),
    );
    return socket;
  }

  diskFull(): DiskFull | undefined {
    return hasRoom(this.folder) ? undefined : new DiskFull(this.folder);
  }

  async stop(): Promise<void> {
    const worker = await this.worker?.catch(() => undefined);
    worker?.postMessage('close');
    if (worker) await once(worker, 'exit');
    await this.lock.release();
  }

  private running(): Promise<Worker> {
    const hopeless = this.needsRoom && this.diskFull();
    if (hopeless) return Promise.reject(hopeless);
    return (this.worker ??= new Promise((resolve, reject) => {
      const file = packagePath('dist/server/pglite.worker.js');
      const worker = new Worker(file, { workerData: join(this.folder, 'postgres') });
      let [isReady, failure]: [boolean, Error] = [false, new DiskFull(this.folder)];
      worker.once('message', () => {
        [isReady, this.needsRoom] = [true, false];
        resolve(worker);
      });
      worker.on('error', (error) => new Logger('Database').error((failure = error)));
      worker.once('exit', () => {
        [this.worker, this.needsRoom] = [undefined, !isReady];
        reject(failure);
      });
    }));
  }
}

async function checkRelease(folder: string): Promise<void> {
  const file = join(folder, 'PG_VERSION');
  if (!existsSync(file)) return;
  const major = (await readFile(file, 'utf8')).trim();
  if (major === POSTGRES_MAJOR) return;
  throw new SetupError(
    `${folder} holds PostgreSQL ${major} data, and this release of Berth embeds PostgreSQL ${POSTGRES_MAJOR}. ` +
      'Nothing was changed. Run "berth backup" with the release that wrote it, then "berth restore" into a new folder.',
  );
}
