export { pcsCommands, pcsScript, type PcsStep } from './pcs/commands';
export { concealStored, maskStoredChanges, maskStoredDiff } from './secrets/upgrade';
