import { inject } from 'vitest';
import { Client } from './client';

export * from './accounts';
export * from './client';
export * from './events';
export * from './for-test';
export * from './server';
export * from './storage';

/** An administrator's client of the server that the whole run shares. Name what you create with `uniqueName`. */
export const sharedBerth = () => new Client(inject('berthUrl'));
