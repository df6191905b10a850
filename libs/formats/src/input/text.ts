import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import type { Report } from '../report';

/** UTF-8, unless a byte-order mark says otherwise. The mark stays, since Proxmox would trip over it. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { ignoreBOM: true }).decode(bytes);
}

const PACEMAKER_PRINTOUTS = {
  'crm configure show':
    /^(primitive \S+ (ocf|lsb|service|stonith|systemd):|property cib-bootstrap-options:)/m,
  'pcs config': /^(Corosync Nodes|Pacemaker Nodes|(Location|Ordering|Colocation) Constraints):/m,
  'crm_mon" or "pcs status': /^(Cluster Summary:|( {2}\* )?Current DC: )|<crm_mon\b|request="crm_mon\b/m,
};

/** The command of Pacemaker's whose output this is, if it is one that holds too little for a prediction. */
export function printoutOf(text: string): string | undefined {
  return Object.entries(PACEMAKER_PRINTOUTS).find(([, pattern]) => pattern.test(text))?.[0];
}

/** Reports what no reader can take, and characters that were lost. */
export function checkText(file: string, text: string, report: Report): void {
  const offset = text.search(/[\0\p{Cs}\uFFFD]/u);
  if (offset < 0) return;
  const at = (position: number) => ({ file, line: text.slice(0, position).split('\n').length });
  const [nul, half] = [text.indexOf('\0'), text.search(/\p{Cs}/u)];
  if (nul >= 0)
    report.error(
      'not-text',
      'This is not text, or UTF-16 without a byte-order mark. Save it as UTF-8.',
      at(nul),
    );
  // Half of a surrogate pair can be neither stored nor written to a file.
  else if (half >= 0) report.error('not-text', 'This line holds half of a character.', at(half));
  else
    report.warn(
      'not-utf-8',
      'A character here is not UTF-8, and is lost. Save the file as UTF-8.',
      at(offset),
    );
}
