import { Refusal, type ClusterNode } from '@berth/model';
import { parseBytes, parseMillicores } from './quantity';
import type { Amounts, NodePool, StandbySettings } from './schema';

export const MiB = 2 ** 20;

export interface Size {
  millicores: number;
  bytes: number;
}

function readAmounts({ cpu, memory }: Amounts, owner: string): Size {
  const malformed = (value: string, what: string, examples: string): never => {
    throw new Refusal(
      'malformed-quantity',
      `${owner}: "${value}" is not a ${what} quantity. Write it like ${examples}.`,
    );
  };
  return {
    millicores: parseMillicores(cpu) ?? malformed(cpu, 'CPU', '500m or 2'),
    bytes: parseBytes(memory) ?? malformed(memory, 'memory', '512Mi or 2Gi'),
  };
}

export const leftFreeIn = ({ name, leftFree }: NodePool): Size => readAmounts(leftFree, `Pool ${name}`);
export const reserveIn = ({ reserve }: StandbySettings): Size =>
  readAmounts(reserve, 'The reserve for every node');

/** What a node can hand out, where known. Pacemaker's own agents record `cpu`, and memory in MiB. */
export function allocatable(node: ClusterNode): Partial<Size> {
  const scaled = (amount: number | string | null | undefined, unit: number): number | undefined =>
    amount === null || !Number.isFinite(Number(amount)) ? undefined : Math.round(Number(amount) * unit);
  if (!('utilization' in node)) return { millicores: scaled(node.cpus, 1000), bytes: scaled(node.memory, 1) };
  const { cpu, memory, hv_memory, host_memory } = node.utilization;
  return { millicores: scaled(cpu, 1000), bytes: scaled(memory ?? hv_memory ?? host_memory, MiB) };
}
