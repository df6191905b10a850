import { Refusal, type Finding } from '@berth/model';
import { EXIT } from './exit-codes';
import { print, printJson } from './terminal';

/** `file:line: severity: message`, which editors and CI systems link to the place. */
export function findingLine({ file, line, severity, message }: Finding): string {
  const place = file === undefined ? '' : `${file}${line === undefined ? '' : `:${line}`}: `;
  return `${place}${severity}: ${message}`;
}

/** Runs a command to its exit code. A refusal is the user's to fix, so it gets no stack trace. */
export async function exitWith(run: () => Promise<number>, json = false): Promise<void> {
  try {
    process.exitCode = await run();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { code, message, details } = error;
    const findings = (details.findings as Finding[] | undefined) ?? [{ severity: 'error', code, message }];
    const errors = findings.filter(({ severity }) => severity === 'error');
    if (json) printJson({ error: { code, message }, findings });
    else print(errors.map(findingLine), process.stderr);
    process.exitCode = EXIT.badInput;
  }
}
