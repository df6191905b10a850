export * from './actions';
export * from './catalog';
export * from './diff-view';
export * from './drafted-tag';
export * from './editor-panel';
export * from './first-step';
export * from './links';
export * from './looks';
export * from './outcome';
export * from './queries';
export * from './resource-picker';
export * from './snapshot';

export * from './view';
