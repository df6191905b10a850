export * from './client';
export * from './query-client';
export type { components, paths } from './schema';
