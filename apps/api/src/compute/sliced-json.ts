import { setImmediate as otherWork } from 'node:timers/promises';
import { parseChunked } from '@discoveryjs/json-ext';
import { chunk } from 'es-toolkit';

// JSON of many megabytes, in slices that each hold up the event loop for a few milliseconds.

const SLICE_SIZE = 256 * 1024;
const MOST_VALUES_AT_ONCE = 5000;
const ITEMS_PER_RUN = 500;

type Pieces = Generator<string, void>;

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
function* piecesOf(value: unknown): Pieces {
  if (!isLarge(value)) yield JSON.stringify(value) ?? 'null';
  else if (Array.isArray(value)) yield* enclosed<unknown>('[]', value, piecesOf, (run) => run);
  else {
    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    yield* enclosed('{}', fields, piecesOfField, Object.fromEntries);
  }
}

function* piecesOfField([key, value]: [string, unknown]): Pieces {
  yield `${JSON.stringify(key)}:`;
  yield* piecesOf(value);
}

/** Few members may each be large, and go one by one. Many go in runs. */
function* enclosed<Member>(
  brackets: string,
  members: Member[],
  piecesOfOne: (member: Member) => Pieces,
  gather: (run: Member[]) => object,
): Pieces {
  const areFew = members.length <= ITEMS_PER_RUN;
  yield brackets[0]!;
  for (const [index, run] of chunk(members, areFew ? 1 : ITEMS_PER_RUN).entries()) {
    if (index > 0) yield ',';
    if (areFew) yield* piecesOfOne(run[0]!);
    else yield JSON.stringify(gather(run)).slice(1, -1);
  }
  yield brackets[1]!;
}

/** JSON text of a value of this type. Bytes cross between threads far quicker than objects do. */
export type Json<Value> = Uint8Array & { parsed?: Value };

export function toJson<Value>(value: Value | Json<Value>): Json<Value> {
  if (value instanceof Uint8Array) return value;
  return new TextEncoder().encode(JSON.stringify(value));
}

export async function parseInSlices<Value>(json: Json<Value>): Promise<Value> {
  if (json.length <= SLICE_SIZE) return JSON.parse(new TextDecoder().decode(json)) as Value;
  return parseChunked(async function* () {
    for (let start = 0; start < json.length; start += SLICE_SIZE) {
      if (start > 0) await otherWork();
      yield json.subarray(start, start + SLICE_SIZE);
    }
  }) as Promise<Value>;
}
