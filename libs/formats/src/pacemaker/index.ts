import { Refusal, type PacemakerCluster } from '@berth/model';
import type { ExportOptions, ExportResult, Files, ImportResult } from '../files';

export function isCib(text: string): boolean {
  return /^\s*<cib[\s>]/m.test(text.slice(0, 4096));
}

/** Gets every file of an import in which at least one is a CIB. */
export function importPacemaker(_files: Files): ImportResult<PacemakerCluster> {
  throw new Refusal('unsupported-manager', 'Berth does not read Pacemaker clusters.');
}

export function exportPacemaker(_cluster: PacemakerCluster, _options: ExportOptions): ExportResult {
  throw new Refusal('unsupported-manager', 'Berth does not write Pacemaker clusters.');
}
