import { once } from 'es-toolkit';
import { z } from 'zod';

/** Compiling a schema takes about as long as checking this many items without. */
const FEWEST_ITEMS = 400;

/** Zod's own code for each object does not pay for a few items either. */
export const AS_IS = { jitless: true };

/** A schema for checking some number of items: compiled, if that pays. Zod compiles none that nests. */
export function compiledForMany<Schema extends z.ZodType>(build: () => Schema): (count: number) => Schema {
  const plain = once(build);
  const compiled = once(() => z.compile(plain(), { strict: true }));
  return (count) => (count < FEWEST_ITEMS ? plain() : compiled());
}
