import { maskChange, stepsSchema, type Step } from '@berth/model';

// A draft travels in the fragment, which no server or proxy logs, and which has room for thousands of changes.
const PREFIX = 'draft=';

/** The fragment, without its "#", of a link that opens these steps. Agent parameters are left out. */
export async function encodeDraft(steps: readonly Step[]): Promise<string> {
  const json = JSON.stringify(steps.map(({ changes }) => ({ changes: changes.map(maskChange) })));
  const packed = await through(json, new CompressionStream('deflate')).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(''));
  return PREFIX + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

export const holdsDraft = (fragment: string): boolean => fragment.startsWith(PREFIX);

export async function decodeDraft(fragment: string): Promise<Step[]> {
  try {
    const binary = atob(fragment.slice(PREFIX.length).replaceAll('-', '+').replaceAll('_', '/'));
    const packed = Uint8Array.from(binary, (char) => char.charCodeAt(0));
    return stepsSchema.parse(await through(packed, new DecompressionStream('deflate')).json());
  } catch (cause) {
    throw new Error('The draft in this link is cut short or damaged. Ask for the link again.', { cause });
  }
}

function through(input: BlobPart, transform: GenericTransformStream): Response {
  return new Response(new Blob([input]).stream().pipeThrough(transform));
}
