import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chmod, mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { MessageChannel, Worker } from 'node:worker_threads';
import { SetupError } from '../../config/setup-error';
import { workerFile } from '../../workers/worker-file';
import { FolderLock } from './folder-lock';
import { PortSocket } from './port-socket';

/** The release of PostgreSQL inside the pinned PGlite, which opens the folders of no other. */
export const POSTGRES_MAJOR = '19';

export const embeddedFolder = (dataDir: string): string => join(dataDir, 'database');

/** PostgreSQL in a worker thread, so that a long query leaves the event loop free. */
export class EmbeddedServer {
  private constructor(
    readonly lock: FolderLock,
    private readonly worker: Worker,
  ) {}

  static async start(dataDir: string): Promise<EmbeddedServer> {
    const folder = embeddedFolder(dataDir);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await chmod(folder, 0o700);
    const lock = await FolderLock.take(folder);
    try {
      const postgres = join(folder, 'postgres');
      await checkRelease(postgres);
      const worker = new Worker(workerFile('pglite'), { workerData: postgres });
      await once(worker, 'message');
      return new EmbeddedServer(lock, worker);
    } catch (error) {
      await lock.release();
      throw error;
    }
  }

  /** Each connection has its own channel, so that no client gets the replies meant for the one before. */
  connect(): Duplex {
    const { port1, port2 } = new MessageChannel();
    this.worker.postMessage(port2, [port2]);
    return new PortSocket(port1);
  }

  async stop(): Promise<void> {
    this.worker.postMessage('close');
    await once(this.worker, 'exit');
    await this.lock.release();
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
