export * from './arbitraries';
export * as pcmk from './pacemaker-changes';
export * from './proxmox-cluster';
export * from './shorthand';
export * from './write';
