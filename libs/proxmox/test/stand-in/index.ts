export * from './certificates';
export * from './clusters';
export * from './server';
export * from './state';
