import fs from 'node:fs';
import { PGlite, type Extension } from '@electric-sql/pglite';

interface NodeFileSystem {
  NODEFS: { stream_ops: { fsync?: (stream: { nfd?: number }) => number } };
}

/** Emscripten's file system ignores fsync. This passes it on to the operating system. */
const realFsync: Extension = {
  name: 'real-fsync',
  setup: (_database, options: { preRun?: unknown[] }) => {
    const patch = ({ NODEFS }: NodeFileSystem): void => {
      NODEFS.stream_ops.fsync = ({ nfd }) => {
        if (nfd !== undefined) fs.fsyncSync(nfd);
        return 0;
      };
    };
    return Promise.resolve({ emscriptenOpts: { ...options, preRun: [...(options.preRun ?? []), patch] } });
  },
};

/** PGlite with every commit synced to disk, which it leaves out by default. */
export function openDurablePglite(folder: string): Promise<PGlite> {
  const settings = ['fsync=on', 'wal_sync_method=fsync', 'timezone=UTC'];
  const startParams = [
    ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
    ...settings.flatMap((setting) => ['-c', setting]),
  ];
  return PGlite.create(folder, { startParams, extensions: { realFsync } });
}
