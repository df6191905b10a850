export * from './cluster';
export * from './groups';
export * from './hardware';
export * from './infrastructure';
export * from './names';
export * from './resource';
export * from './rule';
export * from './settings';
