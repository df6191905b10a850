import { hardwareFiles } from './hardware';
import { Layout, type Plan } from './layout';
import { cib } from './pacemaker';
import { proxmoxFiles } from './proxmox';

export type { Plan, Shape } from './layout';
export { withNodeOffline } from './pacemaker';

export type Kind = 'proxmox' | 'proxmox-static' | 'proxmox-dynamic' | 'proxmox-hardware' | 'pacemaker';

const FILES: Record<Kind, (layout: Layout) => Record<string, string>> = {
  proxmox: (layout) => proxmoxFiles(layout, 'basic'),
  'proxmox-static': (layout) => proxmoxFiles(layout, 'static'),
  'proxmox-dynamic': (layout) => proxmoxFiles(layout, 'dynamic'),
  'proxmox-hardware': (layout) => ({ ...proxmoxFiles(layout, 'basic'), ...hardwareFiles(layout) }),
  pacemaker: (layout) => ({ 'cib.xml': cib(layout) }),
};

/** A seeded cluster of any size, as the files that its administrator would import. */
export function workload(kind: Kind, plan: Plan): Record<string, string> {
  return FILES[kind](new Layout(plan));
}
