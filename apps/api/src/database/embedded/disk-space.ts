import { statfsSync } from 'node:fs';
import type { EntitySubscriberInterface } from 'typeorm';
import { SetupError } from '../../config/setup-error';

const MB = 2 ** 20;
/** PostgreSQL takes 16 MB at once for its log, and cannot go on if that fails. */
const RESERVE = 32 * MB;
/** A row goes into the log, its table and its indexes. */
const BYTES_PER_BYTE_WRITTEN = 3;
/** People can sign in, and so read, while the disk is full. */
const WRITE = /^\s*(INSERT INTO|UPDATE|DELETE FROM) (?!"?(sessions|password_attempts)\b)/;

export class DiskFull extends SetupError {
  /** PostgreSQL's own code for it, which outlasts TypeORM's wrapping. */
  readonly code = '53100';

  constructor(folder: string) {
    super(
      `The disk that holds ${folder} is full, with ${Math.floor(freeBytes(folder) / MB)} MB free. Make room there.`,
    );
  }
}

export function hasRoom(folder: string, bytes = 0): boolean {
  return freeBytes(folder) >= RESERVE + bytes;
}

function freeBytes(folder: string): number {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

/** Refuses each write that would not leave the reserve, before the database can run out. */
export function guardDisk(folder: string): EntitySubscriberInterface {
  return {
    beforeQuery({ query, parameters }) {
      if (!WRITE.test(query)) return;
      const values = (parameters ?? []) as ({ length?: number } | null | undefined)[];
      const bytes = values.reduce((sum, value) => sum + (value?.length ?? 0), 0);
      if (!hasRoom(folder, bytes * BYTES_PER_BYTE_WRITTEN)) throw new DiskFull(folder);
    },
  };
}
