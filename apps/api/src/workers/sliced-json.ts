import { setImmediate as otherWork } from 'node:timers/promises';
import { parseChunked } from '@discoveryjs/json-ext';
import { isPlainObject } from 'es-toolkit';

// JSON of many megabytes, in slices that each hold up the event loop for a few milliseconds.

const SLICE_SIZE = 256 * 1024;
const ITEMS_PER_PIECE = 250;

export async function* stringifyInSlices(value: object): AsyncGenerator<string> {
  let slice = '';
  for (const piece of piecesOf(value)) {
    slice += piece;
    if (slice.length < SLICE_SIZE) continue;
    yield slice;
    slice = '';
    await otherWork();
  }
  yield slice;
}

/** A cluster is a few long lists of small items. Native `stringify` on runs of those beats any streaming writer. */
function* piecesOf(value: unknown): Generator<string, void> {
  if (Array.isArray(value)) return yield* inRuns<unknown>('[]', value, (run) => run);
  if (!isPlainObject(value)) return yield* [JSON.stringify(value)];
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  if (keys.length > ITEMS_PER_PIECE)
    return yield* inRuns('{}', keys, (run) =>
      Object.fromEntries(run.map((key) => [key, value[key] as unknown])),
    );
  yield '{';
  for (const [index, key] of keys.entries()) {
    yield `${index > 0 ? ',' : ''}${JSON.stringify(key)}:`;
    yield* piecesOf(value[key]);
  }
  yield '}';
}

function* inRuns<Item>(
  brackets: string,
  items: Item[],
  gather: (run: Item[]) => object,
): Generator<string, void> {
  yield brackets[0]!;
  for (let start = 0; start < items.length; start += ITEMS_PER_PIECE) {
    const run = gather(items.slice(start, start + ITEMS_PER_PIECE));
    yield (start > 0 ? ',' : '') + JSON.stringify(run).slice(1, -1);
  }
  yield brackets[1]!;
}

/** JSON text of a value of this type. Bytes cross between threads far quicker than objects do. */
export type Json<Value> = Uint8Array & { parsed?: Value };

export function toJson<Value>(value: Value): Json<Value> {
  return new TextEncoder().encode(JSON.stringify(value));
}

export function parseInSlices<Value>(json: Json<Value>): Promise<Value> {
  return parseChunked(async function* () {
    for (let start = 0; start < json.length; start += SLICE_SIZE) {
      if (start > 0) await otherWork();
      yield json.subarray(start, start + SLICE_SIZE);
    }
  }) as Promise<Value>;
}
