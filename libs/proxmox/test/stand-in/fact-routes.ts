import type { Routes } from './server';
import { ApiError, type ClusterState, type Entry } from './state';

/** Each of the cluster's lists, with the privilege without which Proxmox leaves an entry out. */
const LISTS: Record<string, (entry: Entry) => [path: string, privilege: string]> = {
  '/storage': ({ storage }) => [`/storage/${storage}`, 'Datastore.Audit'],
  '/cluster/replication': ({ guest }) => [`/vms/${guest}`, 'VM.Audit'],
  '/cluster/mapping/pci': ({ id }) => [`/mapping/pci/${id}`, 'Mapping.Audit'],
  '/cluster/mapping/usb': ({ id }) => [`/mapping/usb/${id}`, 'Mapping.Audit'],
  '/cluster/mapping/dir': ({ id }) => [`/mapping/dir/${id}`, 'Mapping.Audit'],
  '/cluster/sdn/zones': ({ zone }) => [`/sdn/zones/${zone}`, 'SDN.Audit'],
  '/cluster/sdn/vnets': ({ zone, vnet }) => [`/sdn/zones/${zone}/${vnet}`, 'SDN.Audit'],
};

/** The route, if there is one, of a path that tells where guests can run. */
export function factRoutes(state: ClusterState, path: string): Routes {
  const [, node, below] = /^\/nodes\/([^/]+)\/(.+)/.exec(path) ?? [];
  if (node) return { [`GET ${path}`]: () => nodeAnswer(state, node, below!) };
  const needs = LISTS[path];
  if (!needs || (path.endsWith('/dir') && state.major < 9)) return {};
  const entries = (state.lists[path] ?? []) as Entry[];
  return { [`GET ${path}`]: () => entries.filter((entry) => state.may(...needs(entry))) };
}

function nodeAnswer(state: ClusterState, name: string, path: string): unknown {
  const node = state.nodes.get(name);
  if (!node?.online) throw new ApiError(595, 'No route to host');
  const [, type, vmid] = /^(qemu|lxc)\/(\d+)\/config$/.exec(path) ?? [];
  if (vmid) {
    const guest = state.guests.get(`${type === 'qemu' ? 'vm' : 'ct'}:${vmid}`);
    if (guest?.node !== name) throw new ApiError(500, `Configuration file '${vmid}.conf' does not exist`);
    return { ...guest.config, digest: '0'.repeat(40) };
  }
  switch (path) {
    case 'network':
      return node.bridges
        .filter((iface) => state.may(`/sdn/zones/localnetwork/${iface}`, 'SDN.Audit'))
        .map((iface) => ({ iface, type: 'bridge', active: 1 }));
    case 'status':
      return { cpuinfo: { model: 'AMD EPYC 7302', cpus: node.maxcpu }, memory: { total: node.maxmem } };
    case 'apt/versions':
      return [
        {
          Package: 'pve-ha-manager',
          OldVersion: state.haRelease,
          Version: '5.2.5',
          CurrentState: 'Installed',
        },
      ];
    case 'replication':
      return state.lists[path] ?? [];
    default:
      if (state.lists[path]) return state.lists[path];
      throw new ApiError(500, 'binary not installed: /usr/bin/ceph-mon');
  }
}
