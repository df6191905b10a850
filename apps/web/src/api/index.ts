export * from './client';
export * from './query-client';
export type { paths } from './schema';
