import type { Simulation } from '@berth/engine';
import { diffClusters, keyOf, listOf } from '@berth/model';
import { withUseOf } from '@berth/proxmox';
import { drift } from '../../../connections/writes/drift';
import { proxmoxOf } from './states';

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
