import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readdir, rm, symlink } from 'node:fs/promises';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SetupError } from '../../config/setup-error';

const LOCK = /^lock-\w+\.sock$/;

/**
 * Keeps a second process off a folder. The lock is a listening socket, so it dies with its process.
 * Each contender listens first and looks for others second: of two that race, at most one wins.
 */
export class FolderLock {
  /** Takes the connections of other processes, which only the folder's owner can make. */
  onVisitor = (socket: Socket): void => void socket.destroy();

  private constructor(
    private readonly server: Server,
    private readonly path: string,
  ) {}

  static async take(folder: string): Promise<FolderLock> {
    const name = `lock-${randomBytes(4).toString('hex')}.sock`;
    const server = createServer((socket) => lock.onVisitor(socket)).unref();
    const lock = new FolderLock(server, join(folder, name));
    await viaShortPath(folder, (path) => once(server.listen(join(path, name)), 'listening'));
    const holder = await connectToHolder(folder, name);
    if (!holder) return lock;
    holder.destroy();
    await lock.release();
    throw new SetupError(
      `Another Berth process is using ${folder}. To run several, give them one PostgreSQL server with DATABASE_URL.`,
    );
  }

  async release(): Promise<void> {
    this.server.close();
    await rm(this.path, { force: true });
  }
}

/** A connection to the process that holds the folder, if one does. Removes the locks of dead processes. */
export async function connectToHolder(folder: string, ownLock?: string): Promise<Socket | undefined> {
  const locks = (await readdir(folder)).filter((name) => LOCK.test(name) && name !== ownLock);
  for (const name of locks) {
    try {
      return await viaShortPath(folder, async (path) => {
        const socket = connect(join(path, name));
        await once(socket, 'connect');
        return socket;
      });
    } catch (error) {
      if (!['ECONNREFUSED', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      await rm(join(folder, name), { force: true });
    }
  }
  return undefined;
}

/** A socket's path holds about 100 bytes, which a data folder's path alone can exceed. */
async function viaShortPath<Result>(folder: string, use: (path: string) => Promise<Result>): Promise<Result> {
  if (Buffer.byteLength(folder) < 80) return use(folder);
  const parent = await mkdtemp(join(tmpdir(), 'berth-'));
  try {
    await symlink(folder, join(parent, 'data'));
    return await use(join(parent, 'data'));
  } finally {
    await rm(parent, { recursive: true });
  }
}
