import type { Finding } from '@berth/model';

/** A finding that the baseline has too stays in view, but fails nothing. */
export function asBefore(finding: Finding): Finding {
  return finding.severity === 'info'
    ? finding
    : { ...finding, severity: 'info', message: `As in the baseline: ${finding.message}` };
}

/** Files and lines are left out of the comparison, since an edit above a fault shifts it. */
export function againstBaseline(findings: Finding[], baseline: Finding[]): Finding[] {
  const keyOf = ({ code, message }: Finding): string => `${code} ${message}`;
  const known = baseline.map(keyOf);
  return findings.map((finding) => {
    const index = known.indexOf(keyOf(finding));
    if (index < 0) return finding;
    known.splice(index, 1);
    return asBefore(finding);
  });
}
