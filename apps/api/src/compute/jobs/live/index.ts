export * from './alerts';
export * from './proxmox-api';
export * from './reads';
export * from './writes';
