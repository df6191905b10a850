import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inject } from 'vitest';

export const RULES_EXAMPLE = 'examples/proxmox-9-rules';
export const GROUPS_EXAMPLE = 'examples/proxmox-8-groups';

/** Runs the built command from the project's root. */
export function berth(args: string[], input = '') {
  const command = join(inject('buildFolder'), 'berth.js');
  const cwd = join(import.meta.dirname, '../../..');
  const { status, stdout, stderr } = spawnSync(process.execPath, [command, ...args], {
    cwd,
    input,
    encoding: 'utf8',
  });
  return { status, stdout, stderr };
}

export const berthJson = (args: string[], input = '') => JSON.parse(berth([...args, '--json'], input).stdout);

export function folderOf(files: Record<string, string>): string {
  const folder = mkdtempSync(join(inject('buildFolder'), 'files-'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
