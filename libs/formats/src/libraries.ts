import { createRequire } from 'node:module';
import type * as Fflate from 'fflate';
import type * as Tar from 'tar';
import type * as Yaml from 'yaml';

interface Libraries {
  fflate: typeof Fflate;
  'seek-bzip': {
    decode(input: Uint8Array, output: { writeByte(byte: number): void }, multistream: boolean): void;
  };
  tar: typeof Tar;
  yaml: typeof Yaml;
}

const load = createRequire(import.meta.url);

/** Loads a library on first use. Few imports need these, and to bundle them would slow every start of the command. */
export function library<Name extends keyof Libraries>(name: Name): Libraries[Name] {
  return load(name) as Libraries[Name];
}
