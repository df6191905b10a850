export * from './arbitraries';
export * from './proxmox-cluster';
export * from './shorthand';
