export * from './changes';
export * from './describe';
export * from './link';
export * from './store';
export * from './use-draft';
