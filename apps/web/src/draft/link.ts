import { WITHHELD, withholdChange, type Change } from '@berth/model';
import { mapIntents, draftRecordSchema, type DraftRecord } from './draft-record';

// A draft travels in the fragment, which no server or proxy logs, and which has room for thousands of changes.
const PREFIX = 'draft=';

/** The fragment, without its "#", of a link that opens this draft. Typed secrets are left out. */
export async function encodeDraft(draft: DraftRecord): Promise<string> {
  const json = JSON.stringify(
    mapIntents(draft, ({ change, base }) => ({ change: withholdChange(change), base })),
  );
  const packed = await through(json, new CompressionStream('deflate')).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(''));
  return PREFIX + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

export const holdsDraft = (fragment: string): boolean => fragment.startsWith(PREFIX);

export async function decodeDraft(fragment: string): Promise<DraftRecord> {
  try {
    const binary = atob(fragment.slice(PREFIX.length).replaceAll('-', '+').replaceAll('_', '/'));
    const packed = Uint8Array.from(binary, (char) => char.charCodeAt(0));
    return draftRecordSchema.parse(await through(packed, new DecompressionStream('deflate')).json());
  } catch (cause) {
    throw new Error('The draft in this link is cut short or damaged. Ask for the link again.', { cause });
  }
}

/** The names whose values a link has left out of a change. */
export function withheldIn(part: object): string[] {
  return Object.entries(part).flatMap(([name, value]: [string, unknown]) => {
    if (value === WITHHELD) return name;
    return typeof value === 'object' && value !== null ? withheldIn(value) : [];
  });
}

export function withValues(change: Change, values: ReadonlyMap<string, string>): Change {
  const fill = (name: string, value: unknown): unknown => (value === WITHHELD ? values.get(name) : value);
  return JSON.parse(JSON.stringify(change), fill) as Change;
}

function through(input: BlobPart, transform: GenericTransformStream): Response {
  return new Response(new Blob([input]).stream().pipeThrough(transform));
}
