export * from './client';
export * from './query-client';
export { onUnreachable, setReachable, useIsReachable } from './reachability';
export type { paths } from './schema';
