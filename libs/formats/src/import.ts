import { LIMITS } from '@berth/model';
import { sumBy } from 'es-toolkit';
import type { Files, ImportResult } from './files';
import { importPacemaker, isCib } from './pacemaker/import';
import { importProxmox, isProxmoxFile } from './proxmox/import';
import { Report } from './report';

/** Reads a cluster of either manager, or throws the `Refusal` "unreadable-files" with its findings. */
export function importFiles(files: Files): ImportResult {
  const texts = Object.values(files);
  refusePastLimits(texts);
  refuseBrokenCharacters(files);
  return texts.some(isCib) ? importPacemaker(files) : importProxmox(files);
}

/** Whether a text describes a cluster at all, for picking files out of a folder. */
export function isClusterFile(text: string): boolean {
  return isCib(text) || isProxmoxFile(text);
}

/** Half of a surrogate pair can be neither stored nor written to a file. */
function refuseBrokenCharacters(files: Files): void {
  for (const [file, text] of Object.entries(files)) {
    const offset = text.search(/\p{Cs}/u);
    if (offset < 0) continue;
    const line = text.slice(0, offset).split('\n').length;
    new Report().refuse('not-text', 'This line holds half of a character.', { file, line });
  }
}

function refusePastLimits(texts: string[]): void {
  const report = new Report();
  if (texts.length === 0) report.error('no-files', 'Give at least one file.');
  if (texts.length > LIMITS.importFiles) {
    report.error('past-limit', `An import takes at most ${LIMITS.importFiles} files.`);
  }
  if (sumBy(texts, (text) => text.length) > LIMITS.importBytes) {
    report.error('past-limit', `An import takes at most ${LIMITS.importBytes / 2 ** 20} MiB.`);
  }
  report.refuseIfBroken();
}
