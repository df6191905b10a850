export { exportFiles } from './export';
export type { ExportOptions, ExportResult, Files, ImportResult, Release } from './files';
export { importFiles, isClusterFile } from './import';
export { pcsCommands } from './pacemaker/pcs/commands';
export * from './proxmox';
export { Report, unreadable, type Source } from './report';
