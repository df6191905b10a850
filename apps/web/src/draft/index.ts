export * from './changes';
export * from './condition-words';
export * from './describe';
export type { DraftConflict } from './intent';
export * from './link';
export * from './merge';
export * from './store';
export * from './use-draft';
export * from './values';
