export { exportFiles } from './export';
export type {
  ExportOptions,
  ExportResult,
  Files,
  GivenFiles,
  ImportResult,
  Input,
  ReimportOptions,
  Release,
} from './files';
export { importFiles, importInputs } from './import';
export { inputsOf, listOfFiles } from './input/select';
export { decodeText } from './input/text';
export * from './pacemaker';
export * from './proxmox';
export { reimportFiles } from './reimport';
export { Report, unreadable, type Source } from './report';
export { readSchedulerInputs, schedulerInputText } from './scheduler-inputs';
