export * from './changes';
export * from './condition-words';
export * from './describe';
export * from './link';
export * from './store';
export * from './use-draft';
export * from './values';
