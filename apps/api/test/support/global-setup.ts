import { build } from 'rolldown';
import type { TestProject } from 'vitest/node';
import bundle from '../../rolldown.config';
import { startBerth } from './server';

declare module 'vitest' {
  interface ProvidedContext {
    berthUrl: string;
  }
}

export default async function setup(project: TestProject) {
  await build(bundle);
  const berth = await startBerth({ env: { BERTH_LOG_LEVEL: 'error' } });
  berth.child.stderr.pipe(process.stderr);
  project.provide('berthUrl', berth.url);
  return async () => {
    await berth.stop();
  };
}
