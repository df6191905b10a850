export { exportPacemaker } from './export';
export { importPacemaker, isCib } from './import';
export { pcsCommands } from './pcs/commands';
