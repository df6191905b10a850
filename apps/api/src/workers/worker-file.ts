import { packagePath } from '../package-path';

/** Where the build puts `<name>.worker.ts`. */
export function workerFile(name: string): string {
  return packagePath('dist/server', `${name}.worker.js`);
}
