import type { Simulation } from '@berth/engine';
import { diffClusters, keyOf, listOf, Refusal, type StepResult } from '@berth/model';
import { withUseOf } from '@berth/proxmox';
import { isEqual } from 'es-toolkit';
import { proxmoxOf } from '../states';

/** Throws if anything that HA manages differs from what was previewed. */
export function refuseDrift(previewed: Simulation, live: Simulation): void {
  const known = proxmoxOf(previewed);
  const diff = diffClusters(known, withUseOf(proxmoxOf(live), known));
  const edits = [...diff.nodes, ...diff.resources, ...diff.rules, ...diff.groups];
  const names = [
    ...(diff.options ? ['the options'] : []),
    ...edits.map(({ before, after }) => keyOf((before ?? after)!)),
  ];
  if (names.length > 0) throw drift(`${listOf(names)} changed on the cluster`, { diff });
}

/** Load and other guests change all the time, and count as drift only where they change the result. */
export function refuseOtherMoves(previewed: readonly StepResult[], live: readonly StepResult[]): void {
  const routes = (steps: readonly StepResult[]): unknown =>
    steps.map(({ moves }) => moves.map(({ resource, to }) => [resource, to]));
  if (!isEqual(routes(previewed), routes(live)))
    throw drift('the load has changed, and with it the moves', { steps: live });
}

function drift(cause: string, details: Record<string, unknown>): Refusal {
  return new Refusal(
    'drift',
    `Nothing was sent: since the preview, ${cause}. Check the new preview.`,
    details,
    'conflict',
  );
}
