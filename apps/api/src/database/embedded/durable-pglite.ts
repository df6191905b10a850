import fs from 'node:fs';
import { PGlite, type Extension } from '@electric-sql/pglite';

interface NodeFileSystem {
  NODEFS: {
    stream_ops: { fsync?: (stream: { nfd?: number }) => number };
    tryFSOperation: (operation: () => unknown) => unknown;
  };
}

const isOutOfSpace = (error: unknown): boolean =>
  ['ENOSPC', 'EDQUOT'].includes((error as NodeJS.ErrnoException).code ?? '');

/** Emscripten's file system ignores fsync. This passes it on to the operating system, and reports a full disk. */
function realDisk(onDiskFull: () => void): Extension {
  const watched = (operation: () => unknown): unknown => {
    try {
      return operation();
    } catch (error) {
      if (isOutOfSpace(error)) onDiskFull();
      throw error;
    }
  };
  const patch = ({ NODEFS }: NodeFileSystem): void => {
    const { tryFSOperation } = NODEFS;
    NODEFS.tryFSOperation = (operation) => tryFSOperation(() => watched(operation));
    NODEFS.stream_ops.fsync = ({ nfd }) => {
      if (nfd !== undefined) watched(() => fs.fsyncSync(nfd));
      return 0;
    };
  };
  return {
    name: 'real-disk',
    setup: (_database, options: { preRun?: unknown[] }) =>
      Promise.resolve({ emscriptenOpts: { ...options, preRun: [...(options.preRun ?? []), patch] } }),
  };
}

/** PGlite with every commit synced to disk, which it leaves out by default. */
export function openDurablePglite(folder: string, onDiskFull = (): void => {}): Promise<PGlite> {
  const settings = ['fsync=on', 'wal_sync_method=fsync', 'timezone=UTC'];
  const startParams = [
    ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
    ...settings.flatMap((setting) => ['-c', setting]),
  ];
  return PGlite.create(folder, { startParams, extensions: { realDisk: realDisk(onDiskFull) } });
}
