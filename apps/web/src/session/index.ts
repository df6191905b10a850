export * from './auth-page';
export * from './session';
