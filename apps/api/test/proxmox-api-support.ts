import { exportFiles } from '@berth/formats';
import { proxmoxCluster } from '@berth/testing';
import { uniqueName, type Client } from './support';

/** What to post for a small cluster with one guest outside HA. */
export function newLab(sketch = {}) {
  const on = { pve1: ['vm:100', 'vm:102'], pve2: ['vm:101'], pve3: ['ct:200'] };
  const cluster = proxmoxCluster({ on, outsideHa: { pve2: ['vm:300'] }, ...sketch });
  const release = cluster.groups.length > 0 ? 8 : 9;
  return { name: uniqueName('lab'), files: exportFiles(cluster, { release }).files };
}

export const WITH_GROUPS = {
  groups: [{ id: 'db', nodes: { pve1: 1 } }],
  resources: { 'vm:100': { group: 'db' } },
};

export async function createLab(api: Client, sketch = {}) {
  const { status, body } = await api.post('/clusters', newLab(sketch));
  if (status !== 201) throw new Error(body.detail);
  return body.name as string;
}
