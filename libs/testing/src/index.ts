export * from './arbitraries';
export * from './hardware';
export * as pcmk from './pacemaker-changes';
export * from './proxmox-cluster';
export * from './shorthand';
export * from './write';
