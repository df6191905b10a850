import type { Cluster, Manager } from '@berth/model';
import type { Files, GivenFiles, ImportResult, Input } from './files';
import { inputsOf, selectFiles } from './input/select';
import { importPacemaker, isCib } from './pacemaker/import';
import { importProxmox } from './proxmox/import';
import { Report } from './report';

const IMPORTERS: Record<Manager, (files: Files) => ImportResult> = {
  proxmox: importProxmox,
  pacemaker: importPacemaker,
};

export const managerOf = (files: Files): Manager =>
  Object.values(files).some(isCib) ? 'pacemaker' : 'proxmox';

/** Reads a cluster of either manager, or throws the `Refusal` "unreadable-files" with its findings. */
export function importFiles(given: GivenFiles): ImportResult {
  const { cluster, findings } = importInputs(inputsOf(given));
  return { cluster, findings };
}

/** As `importFiles`, for files from a disk. Also gives the paths that were read. */
export function importInputs(inputs: Input[]): ImportResult<Cluster> & { files: string[] } {
  const report = new Report();
  const files = selectFiles(inputs, report);
  const { cluster, findings } = IMPORTERS[managerOf(files)](files);
  return { cluster, findings: [...report.list(), ...findings], files: Object.keys(files) };
}
