import { LIMITS } from '@berth/model';
import type { Server } from './server';
import { figure, printTable } from './table';
import { workload } from './workloads';

const nested = (depth: number): unknown => (depth === 0 ? [] : [nested(depth - 1)]);
const tooMany = { nodes: 256, resources: LIMITS.resources + 10_000, seed: 1 };

const BODIES: Record<string, () => unknown> = {
  'Files of 70 MB': () => ({ name: 'refused', files: { 'cib.xml': ' '.repeat(70 * 2 ** 20) } }),
  'Ten million JSON values': () => Array.from({ length: 10_000_000 }, () => 0),
  'JSON 1,000 levels deep': () => nested(1000),
  '60,000 Proxmox resources': () => ({ name: 'refused', files: workload('proxmox', tooMany) }),
  '60,000 Pacemaker resources': () => ({ name: 'refused', files: workload('pacemaker', tooMany) }),
};

/** Times imports that are past a limit. The times include writing and sending the body. */
export async function printRefusals(server: Server): Promise<void> {
  const rows: string[][] = [];
  for (const [title, bodyOf] of Object.entries(BODIES)) {
    const body = bodyOf();
    const started = performance.now();
    const { status, text } = await server.send('POST', '', body);
    const ms = performance.now() - started;
    const { code } = JSON.parse(text) as { code?: string };
    rows.push([title, `${status} \`${code}\``, figure(ms), figure(server.megabytes('VmHWM'))]);
  }
  printTable('Past the limits', ['', 'Answer', 'ms', 'Peak memory so far, MB'], rows);
}
