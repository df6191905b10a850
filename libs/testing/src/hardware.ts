import type { Hardware, Infrastructure } from '@berth/model';
import fc from 'fast-check';

/** `pool` is shared, `nas` is shared by pve1 and pve2, and `tank` can be replicated. Two nodes have a `gpu`. */
export const INFRASTRUCTURE: Infrastructure = {
  storages: [
    { id: 'local', shared: false },
    { id: 'local-lvm', shared: false },
    { id: 'tank', shared: false, replicable: true },
    { id: 'pool', shared: true },
    { id: 'nas', shared: true, nodes: ['pve1', 'pve2'] },
  ],
  mappings: [{ kind: 'pci', id: 'gpu', entries: { pve1: 1, pve2: 1 } }],
  vnets: [{ id: 'dmz', nodes: ['pve2', 'pve3'] }],
};

export const hardwareOn = (node, facts = {}): Hardware => ({
  readOn: node,
  volumesOn: node,
  volumes: [],
  replicas: [],
  mappings: [],
  hostDevices: [],
  bridges: [],
  ...facts,
});

export const diskOn = (storage) => ({ volumes: [{ key: 'scsi0', storage, kind: 'disk' }] });
export const isoOn = (storage) => ({ volumes: [{ key: 'ide2', storage, kind: 'iso' }] });
export const replicatedTo = (...nodes) => ({
  ...diskOn('tank'),
  replicas: nodes.map((node) => ({ node, schedule: '*/15', longestInterval: 900 })),
});
export const mapped = (id) => ({ mappings: [{ key: 'hostpci0', kind: 'pci', id }] });
export const hostDevice = (kind, key = 'dev0') => ({ hostDevices: [{ key, kind }] });

/** Hardware with which a guest can run on its node. */
function hardwareFor(node) {
  const onFirstTwo = ['pve1', 'pve2'].includes(node) ? [diskOn('nas')] : [];
  const inDmz = ['pve2', 'pve3'].includes(node) ? [{ bridges: ['dmz'] }] : [];
  const kinds = [
    diskOn('pool'),
    diskOn('pool'),
    diskOn('local-lvm'),
    isoOn('local'),
    hostDevice('pci'),
    hostDevice('device'),
  ];
  return fc
    .constantFrom(...kinds, replicatedTo(node === 'pve1' ? 'pve2' : 'pve1'), ...onFirstTwo, ...inDmz)
    .map((facts) => hardwareOn(node, facts));
}

/** The cluster with `INFRASTRUCTURE`, and some hardware for each resource. */
export function withHardware(cluster) {
  return fc.tuple(...cluster.resources.map(({ node }) => hardwareFor(node))).map((all) => ({
    ...cluster,
    options: { ...cluster.options, 'guests-run-anywhere': false },
    infrastructure: INFRASTRUCTURE,
    resources: cluster.resources.map((resource, i) => ({ ...resource, hardware: all[i] })),
  }));
}
