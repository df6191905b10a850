import { ClusterState, GIB } from './state';

/** Three nodes, four HA resources, a guest outside HA and a template. */
function lab(version: string): ClusterState {
  const state = new ClusterState(version);
  for (const node of ['pve1', 'pve2', 'pve3']) state.addNode(node);
  state.addGuest('vm:100', 'pve1', { name: 'db-primary', maxcpu: 8, maxmem: 16 * GIB });
  state.addGuest('vm:101', 'pve2', { name: 'db-replica', maxcpu: 8, maxmem: 16 * GIB });
  state.addGuest('vm:102', 'pve1', { name: 'web' });
  state.addGuest('ct:200', 'pve3', { name: 'dns', maxcpu: 1, maxmem: GIB });
  state.addGuest('vm:300', 'pve2', { name: 'scratch', running: false });
  state.addGuest('vm:9000', 'pve1', { name: 'debian-template', running: false, template: true });
  for (const sid of ['vm:100', 'vm:101', 'vm:102', 'ct:200']) state.manage(sid);
  return state;
}

export function proxmox9(version = '9.2.11'): ClusterState {
  const state = lab(version);
  state.rules.set('db-home', { type: 'node-affinity', resources: 'vm:100', nodes: 'pve1,pve3', strict: 0 });
  state.rules.set('db-apart', {
    type: 'resource-affinity',
    resources: 'vm:100,vm:101',
    affinity: 'negative',
  });
  return state;
}

export function proxmox8(version = '8.4.21'): ClusterState {
  const state = lab(version);
  state.groups.set('db', { nodes: 'pve2:0,pve1:2', restricted: 1 });
  state.manage('vm:100', { group: 'db' });
  return state;
}

/** Upgraded to 9, with groups that Proxmox has not converted yet. */
export const halfMigrated = () => proxmox8('9.0.6');
