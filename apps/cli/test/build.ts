import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build, type OutputOptions } from 'rolldown';
import type { TestProject } from 'vitest/node';
import bundles from '../../api/rolldown.config';

declare module 'vitest' {
  interface ProvidedContext {
    buildFolder: string;
  }
}

/** Builds the command as it ships, but beside `dist`, which other tests may be running from. */
export default async function setup(project: TestProject) {
  const cache = join(import.meta.dirname, '../../../.nx');
  mkdirSync(cache, { recursive: true });
  const dir = mkdtempSync(join(cache, 'cli-'));
  await build(bundles.map((bundle) => ({ ...bundle, output: { ...(bundle.output as OutputOptions), dir } })));
  project.provide('buildFolder', dir);
  return () => rmSync(dir, { recursive: true });
}
