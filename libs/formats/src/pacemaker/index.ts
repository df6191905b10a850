export { crmScript, pcsCommands, pcsScript, type PreviewedStep } from './commands/script';
export { concealStored, maskStoredChanges, maskStoredDiff } from './secrets/upgrade';
