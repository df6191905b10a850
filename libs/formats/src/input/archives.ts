import { gunzipSync } from 'node:zlib';
import { LIMITS, Refusal } from '@berth/model';
import { library } from '../libraries';
import { unreadable, type Source } from '../report';

/** An archive's files by path. Those that are not worth opening have no bytes. */
export type Members = Map<string, Uint8Array | undefined>;

const UNREAD_FORMATS = {
  xz: '\xfd7zXZ\0',
  Zstandard: '\x28\xb5\x2f\xfd',
  '7-Zip': '7z\xbc\xaf\x27\x1c',
  RAR: 'Rar!\x1a\x07',
};
const CHUNK_BYTES = 2 ** 16;
const LONGEST_PATH = 1024;
const TAR_MAGIC_AT = 257;

const textAt = (bytes: Uint8Array, start: number, length: number): string =>
  String.fromCharCode(...bytes.subarray(start, start + length));

function refuse(code: string, message: string, at: Source): never {
  throw unreadable([{ severity: 'error', code, message, ...at }]);
}

/** Unpacks the files of one import, which share a limit. A format is told by its first bytes. */
export class Unpacker {
  private unpacked = 0;

  constructor(
    /** Whether to open an archive's member, by its path. */
    private readonly isWanted: (path: string) => boolean,
    private readonly mostBytes: number,
  ) {}

  /** The bytes that gzip or bzip2 has compressed, and any others as they are. */
  decompress(file: string, bytes: Uint8Array): Uint8Array {
    const start = textAt(bytes, 0, 10);
    const [other] = Object.entries(UNREAD_FORMATS).find(([, magic]) => start.startsWith(magic)) ?? [];
    if (other) refuse('unknown-archive', `Berth does not read ${other}. Unpack the file first.`, { file });
    if (start.startsWith('\x1f\x8b')) return this.orRefuse(file, () => this.gunzip(file, bytes));
    return /^BZh[1-9](1AY&SY|.rE8P)/s.test(start)
      ? this.orRefuse(file, () => this.bunzip(file, bytes))
      : bytes;
  }

  /** Undefined for what is neither a tar nor a zip archive. */
  members(file: string, bytes: Uint8Array): Members | undefined {
    if (['ustar\0', 'ustar '].includes(textAt(bytes, TAR_MAGIC_AT, 6)) && bytes.includes(0))
      return this.orRefuse(file, () => this.untar(file, bytes));
    const isZip = ['PK\x03\x04', 'PK\x05\x06'].includes(textAt(bytes, 0, 4));
    return isZip ? this.orRefuse(file, () => this.unzip(file, bytes)) : undefined;
  }

  private gunzip(file: string, bytes: Uint8Array): Uint8Array {
    const plain = gunzipSync(bytes, { maxOutputLength: this.mostBytes - this.unpacked + 1 });
    this.take(file, plain.length);
    return plain;
  }

  private bunzip(file: string, bytes: Uint8Array): Uint8Array {
    const chunks: Buffer[] = [];
    let [chunk, length] = [Buffer.allocUnsafe(CHUNK_BYTES), 0];
    const keepChunk = (): void => {
      this.take(file, length);
      chunks.push(chunk.subarray(0, length));
    };
    const writeByte = (byte: number): void => {
      if (length === CHUNK_BYTES) {
        keepChunk();
        [chunk, length] = [Buffer.allocUnsafe(CHUNK_BYTES), 0];
      }
      chunk[length++] = byte;
    };
    library('seek-bzip').decode(bytes, { writeByte }, true);
    keepChunk();
    return Buffer.concat(chunks);
  }

  private unzip(file: string, bytes: Uint8Array): Members {
    const members: Members = new Map();
    const opened = library('fflate').unzipSync(bytes, {
      filter: ({ name, size, originalSize }) => {
        if (/[/\\]$/.test(name) || !this.admit(file, members, name)) return false;
        this.take(file, Math.max(size, originalSize));
        return true;
      },
    });
    for (const [name, content] of Object.entries(opened)) members.set(name, content);
    return members;
  }

  private untar(file: string, bytes: Uint8Array): Members {
    const members: Members = new Map();
    let isComplete = false;
    const { Parser } = library('tar');
    const parser = new Parser({
      strict: true,
      onReadEntry: (entry) => {
        const isFile = entry.type === 'File' || entry.type === 'OldFile';
        if (!isFile || !this.admit(file, members, entry.path)) return entry.resume();
        const chunks: Buffer[] = [];
        entry.on('end', () => members.set(entry.path, Buffer.concat(chunks)));
        entry.on('data', (chunk) => chunks.push(chunk));
      },
    });
    parser.on('eof', () => (isComplete = true));
    parser.end(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    if (!isComplete) throw new Error('The archive has no end.');
    return members;
  }

  /** Lists a member, and tells whether to open it. */
  private admit(file: string, members: Members, path: string): boolean {
    if (members.set(path, undefined).size > LIMITS.importFiles)
      refuse('past-limit', `An import takes at most ${LIMITS.importFiles} files.`, { file });
    if (path.length > LONGEST_PATH)
      refuse('past-limit', `A path in this archive is over ${LONGEST_PATH} characters.`, {
        file,
      });
    return this.isWanted(path);
  }

  private take(file: string, bytes: number): void {
    if ((this.unpacked += bytes) > this.mostBytes) this.refusePastLimit(file);
  }

  private refusePastLimit(file: string): never {
    refuse('past-limit', `This unpacks to more than ${this.mostBytes / 2 ** 20} MiB.`, {
      file,
    });
  }

  private orRefuse<Result>(file: string, unpack: () => Result): Result {
    try {
      return unpack();
    } catch (error) {
      if (error instanceof Refusal) throw error;
      if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') this.refusePastLimit(file);
      const message = 'This archive is damaged, cut off or encrypted. Copy it again, as a binary file.';
      refuse('broken-archive', message, { file });
    }
  }
}
