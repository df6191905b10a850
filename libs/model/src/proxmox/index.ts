export * from './cluster';
export * from './groups';
export * from './names';
export * from './resource';
export * from './rule';
export * from './settings';
