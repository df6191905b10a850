import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { measure } from './measure';
import type { Subject } from './subject';
import { withNodeOffline } from './workloads';

/** No other variable, since some, such as NODE_EXTRA_CA_CERTS, add to every start. */
const OPTIONS = {
  env: { PATH: process.env.PATH },
  stdio: ['ignore', 'ignore', 'pipe'],
} satisfies SpawnSyncOptions;

function writeFiles(scratch: string, files: Record<string, string>): string {
  const folder = mkdtempSync(join(scratch, 'files-'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** A whole `berth` process. Exit code 1 is a finding about the cluster, and not a failure. */
function timeCommand(
  scratch: string,
  subject: Subject,
  argumentsOf: (run: number) => string[],
): Promise<number> {
  const folder = writeFiles(scratch, subject.files);
  return measure((run) => {
    const args = ['dist/berth.js', ...argumentsOf(run), folder];
    const { status, stderr } = spawnSync(process.execPath, args, OPTIONS);
    if (status !== 0 && status !== 1) throw new Error(`${args.join(' ')} failed: ${stderr.toString()}`);
  });
}

export function timePreview(scratch: string, subject: Subject): Promise<number> {
  return timeCommand(scratch, subject, (run) => ['preview', '--fail', subject.node(run)]);
}

export function timeCheck(scratch: string, subject: Subject): Promise<number> {
  return timeCommand(scratch, subject, () => ['check', '--survive', '1']);
}

/** The whole `crm_simulate` process, with one node down. */
export function timePeer(scratch: string, subject: Subject): Promise<number> {
  const folder = writeFiles(scratch, {
    'cib.xml': withNodeOffline(subject.files['cib.xml']!, subject.node(0)),
  });
  return measure(() => {
    const { status } = spawnSync('crm_simulate', ['-R', '-x', join(folder, 'cib.xml')], OPTIONS);
    if (status !== 0) throw new Error("crm_simulate failed. It comes with Debian's pacemaker-cli-utils.");
  });
}
