import { Refusal, type Finding } from '@berth/model';

export type Source = Pick<Finding, 'file' | 'line'>;

const MOST_OF_A_KIND = 20;
const MOST_ERRORS = 50;
/** More than the largest cluster gives with every line mangled. */
const MOST_FINDINGS = 1_000_000;
const LONGEST_QUOTE = 60;

/** Collects an import's findings. A fault that repeats through a file is listed a few times, then counted. */
export class Report {
  private readonly findings: Finding[] = [];
  private readonly counts = new Map<string, { count: number; last: Finding }>();
  private errors = 0;
  private total = 0;

  add(finding: Finding): void {
    const kind = `${finding.code} ${finding.file}`;
    const seen = this.counts.get(kind) ?? { count: 0, last: finding };
    this.counts.set(kind, seen);
    if (++seen.count <= MOST_OF_A_KIND) this.findings.push((seen.last = finding));
    if (finding.severity === 'error' && ++this.errors >= MOST_ERRORS) this.refuseIfBroken();
    if (++this.total === MOST_FINDINGS)
      this.refuse('past-limit', 'Too many lines are not as expected.', finding);
  }

  error(code: string, message: string, at?: Source): void {
    this.add({ severity: 'error', code, message, ...at });
  }

  warn(code: string, message: string, at?: Source): void {
    this.add({ severity: 'warning', code, message, ...at });
  }

  info(code: string, message: string, at?: Source): void {
    this.add({ severity: 'info', code, message, ...at });
  }

  /** An error after which reading on is pointless. */
  refuse(code: string, message: string, { file, line }: Source = {}): never {
    this.error(code, message, { file, line });
    throw unreadable(this.list());
  }

  refuseIfBroken(): void {
    if (this.errors > 0) throw unreadable(this.list());
  }

  list(): Finding[] {
    const unlisted = [...this.counts.values()]
      .filter(({ count }) => count > MOST_OF_A_KIND)
      .map(({ count, last: { severity, code, file } }) => ({
        severity,
        code,
        message: `${count - MOST_OF_A_KIND} more of the kind "${code}" are not listed.`,
        ...(file !== undefined && { file }),
      }));
    return [...this.findings, ...unlisted];
  }
}

/** The refusal of an import. Its message is the first error among the findings. */
export function unreadable(findings: Finding[]): Refusal {
  const errors = findings.filter(({ severity }) => severity === 'error');
  const { file, line, message } = errors[0] ?? { message: 'The files cannot be read.' };
  const place = file === undefined ? '' : `${file}${line === undefined ? '' : `, line ${line}`}: `;
  const more = errors.length > 1 ? ' The findings list further errors.' : '';
  return new Refusal('unreadable-files', place + message + more, { findings });
}

/** A piece of a user's file, cut short and with control characters escaped. */
export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}
