import { setImmediate as otherWork } from 'node:timers/promises';
import { parseChunked } from '@discoveryjs/json-ext';

// JSON of many megabytes, in slices that each hold up the event loop for a few milliseconds.

const SLICE_SIZE = 256 * 1024;
const MOST_VALUES_AT_ONCE = 5000;
const ITEMS_PER_RUN = 500;

/** Whether it holds too many values to write in one go. It stops counting there. */
export function isLarge(value: unknown): value is object {
  let left = MOST_VALUES_AT_ONCE;
  const overflows = (inner: unknown): boolean =>
    --left < 0 ||
    (typeof inner === 'object' &&
      inner !== null &&
      (Array.isArray(inner) ? inner : Object.values(inner)).some(overflows));
  return overflows(value);
}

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

export async function slicesOf(value: object): Promise<string[]> {
  const slices: string[] = [];
  for await (const slice of stringifyInSlices(value)) slices.push(slice);
  return slices;
}

/** A cluster is a few long lists of small items. Native `stringify` on runs of those beats any streaming writer. */
function* piecesOf(value: unknown): Generator<string, void> {
  if (!isLarge(value)) return yield* [JSON.stringify(value) ?? 'null'];
  const isList = Array.isArray(value);
  const fields = value as Record<string, unknown>;
  const members: unknown[] = isList ? value : Object.keys(value).filter((key) => fields[key] !== undefined);
  const step = members.length > ITEMS_PER_RUN ? ITEMS_PER_RUN : 1;

  yield isList ? '[' : '{';
  for (let start = 0; start < members.length; start += step) {
    if (start > 0) yield ',';
    const run = members.slice(start, start + step);
    const keys = run as string[];
    if (step > 1) {
      yield JSON.stringify(isList ? run : Object.fromEntries(keys.map((key) => [key, fields[key]]))).slice(
        1,
        -1,
      );
    } else {
      if (!isList) yield `${JSON.stringify(keys[0])}:`;
      yield* piecesOf(isList ? run[0] : fields[keys[0]!]);
    }
  }
  yield isList ? ']' : '}';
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
