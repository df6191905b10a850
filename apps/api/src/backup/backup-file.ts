import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { SetupError } from '../config/setup-error';
import { refuseNewerData } from '../database/migrate';
import {
  FORMAT_VERSION,
  headerSchema,
  lineSchema,
  type End,
  type Header,
  type Heading,
  type Row,
} from './format';

export interface Backup {
  header: Header;
  lines: AsyncIterable<Heading | Row | End>;
}

/** Opens a backup that this release can restore. */
export async function openBackup(file: string): Promise<Backup> {
  const values = jsonLines(file);
  const first: unknown = (await values.next()).value;
  const { version = 0 } = headerSchema.pick({ version: true }).safeParse(first).data ?? {};
  if (version > FORMAT_VERSION) {
    throw new SetupError(
      `${file} was written by a newer release of Berth. Nothing was changed. Upgrade Berth.`,
    );
  }
  const header = headerSchema.safeParse(first).data;
  if (!header) throw unreadable(file, 'it has no header');
  refuseNewerData(header.migrations, file);

  async function* lines(): Backup['lines'] {
    for await (const value of values) {
      const line = lineSchema.safeParse(value).data;
      if (!line) throw unreadable(file, 'a line is neither a heading nor a row');
      yield line;
    }
  }
  return { header, lines: lines() };
}

/** Reads a backup through, which proves it whole, and gives its end mark. */
export async function verifyBackup(file: string): Promise<End> {
  let [rows, last]: [number, Heading | Row | End | undefined] = [0, undefined];
  for await (last of (await openBackup(file)).lines) if (Array.isArray(last)) rows++;
  if (last && 'rows' in last && last.rows === rows) return last;
  throw unreadable(file, 'it is incomplete');
}

async function* jsonLines(file: string): AsyncGenerator {
  const input = pipeline(createReadStream(file), createGunzip({ chunkSize: 2 ** 18 }), () => {});
  try {
    for await (const line of linesOf(input.setEncoding('utf8'))) yield JSON.parse(line);
  } catch (error) {
    throw unreadable(file, error instanceof SyntaxError ? 'a line is not JSON' : (error as Error).message);
  }
}

/** Not `readline`, which reads ahead without bound and, from Node.js 24 on, also ends a line at U+2028. */
async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let start = '';
  for await (const chunk of chunks) {
    const lines = chunk.split('\n');
    lines[0] = start + lines[0];
    start = lines.pop()!;
    yield* lines;
  }
  if (start) yield start;
}

function unreadable(file: string, cause: string): SetupError {
  return new SetupError(`${file} is not a readable backup of Berth: ${cause}. Nothing was changed.`);
}
