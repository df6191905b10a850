import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);
const root = dirname(require.resolve('berth-ha/package.json'));

export const { version: VERSION } = require(join(root, 'package.json')) as { version: string };

/** A path inside Berth's package, the same from source, from the bundle and when installed. */
export function packagePath(...segments: string[]): string {
  return join(root, ...segments);
}
