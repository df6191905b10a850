import { Layout, type Plan } from './layout';
import { cib } from './pacemaker';
import { proxmoxFiles } from './proxmox';

export type { Plan, Shape } from './layout';
export { withNodeOffline } from './pacemaker';

export type Kind = 'proxmox' | 'proxmox-static' | 'proxmox-dynamic' | 'pacemaker';

/** A seeded cluster of any size, as the files that its administrator would import. */
export function workload(kind: Kind, plan: Plan): Record<string, string> {
  const layout = new Layout(plan);
  return kind === 'pacemaker'
    ? { 'cib.xml': cib(layout) }
    : proxmoxFiles(layout, kind.split('-')[1] ?? 'basic');
}
