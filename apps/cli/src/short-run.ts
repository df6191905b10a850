import { setFlagsFromString } from 'node:v8';

/** By major release of Node.js, since V8 renames its flags and complains of one that it does not know. */
const OPTIMIZE_LESS: Record<number, string> = {
  20: '--interrupt-budget=500000',
  22: '--no-turbo-inlining',
  24: '--no-turbo-inlining',
};

/** V8 optimizes for a long life. A short run is over before most of that work could pay. */
export function tuneForShortRun(): void {
  const flags = OPTIMIZE_LESS[Number.parseInt(process.versions.node, 10)];
  if (flags) setFlagsFromString(flags);
}
