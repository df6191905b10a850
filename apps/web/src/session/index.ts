export * from './gate-card';
export * from './session';
