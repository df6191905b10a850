import type { Guest, ProxmoxCluster } from '@berth/model';
import { groupBy } from 'es-toolkit';
import { z } from 'zod';

/** In the order of reading. Guests come before replication, whose jobs are kept with the guests' hardware. */
export const topicSchema = z.enum([
  'release',
  'storage',
  'mappings',
  'sdn',
  'ceph',
  'bridges',
  'cpus',
  'guests',
  'replication',
]);
export type Topic = z.infer<typeof topicSchema>;

/** Without these, Proxmox answers with a list that is silently short. */
export const TOPIC_PRIVILEGES: Partial<Record<Topic, [path: string, privilege: string]>> = {
  storage: ['/storage', 'Datastore.Audit'],
  mappings: ['/mapping', 'Mapping.Audit'],
  sdn: ['/sdn', 'SDN.Audit'],
  bridges: ['/sdn', 'SDN.Audit'],
};

export interface FactRequest {
  path: string;
  params?: Record<string, string>;
  /** The node that answers it, if only one can. */
  node?: string;
  /** A release that does not know the path has no such things. */
  isOptional?: true;
  guest?: string;
}

/** Facts that are read together, and so have one age. */
export interface FactSource {
  topic: Topic;
  /** The node that they are about. */
  node?: string;
  requests: FactRequest[];
}

export function keyOfSource({ topic, node }: Pick<FactSource, 'topic' | 'node'>): string {
  return node === undefined ? topic : `${topic} ${node}`;
}

export function configPath({ id, kind }: Guest, node: string): string {
  return `/nodes/${node}/${kind === 'vm' ? 'qemu' : 'lxc'}/${id.slice(3)}/config`;
}

/** Everything that tells where the cluster's guests can run. `master` runs the HA manager, if any node does. */
export function sourcesOf(cluster: ProxmoxCluster, master: string | undefined): FactSource[] {
  const { storages = [], ceph } = cluster.infrastructure ?? {};
  const names = cluster.nodes.map(({ name }) => name);
  const up = cluster.nodes.filter(({ state }) => state !== 'offline').map(({ name }) => name);
  const anyOf = (preferred: (string | undefined)[]): string =>
    up.find((name) => preferred.includes(name)) ?? up[0] ?? names[0]!;
  const guestsByNode = groupBy([...cluster.resources, ...cluster.guests], ({ node }) => node);

  const optional = (path: string): FactRequest => ({ path, isOptional: true });
  const ofNode = (node: string, path: string, params?: FactRequest['params']): FactRequest => ({
    path: `/nodes/${node}/${path}`,
    node,
    params,
  });
  const ofEachNode = (topic: Topic, requests: (node: string) => FactRequest[]): FactSource[] =>
    names.map((node) => ({ topic, node, requests: requests(node) }));
  const cephRequests = ['mon', 'osd', 'pool'].map((list) =>
    ofNode(anyOf(ceph?.monitors ?? []), `ceph/${list}`),
  );

  return [
    { topic: 'release', requests: [ofNode(anyOf([master]), 'apt/versions')] },
    { topic: 'storage', requests: [{ path: '/storage' }] },
    {
      topic: 'mappings',
      requests: ['pci', 'usb', 'dir'].map((kind) => optional(`/cluster/mapping/${kind}`)),
    },
    { topic: 'sdn', requests: ['zones', 'vnets'].map((list) => optional(`/cluster/sdn/${list}`)) },
    ...(storages.some((storage) => storage.ceph) ? [{ topic: 'ceph' as const, requests: cephRequests }] : []),
    ...ofEachNode('bridges', (node) => [ofNode(node, 'network', { type: 'any_bridge' })]),
    ...ofEachNode('cpus', (node) => [ofNode(node, 'status')]),
    ...ofEachNode('guests', (node) =>
      (guestsByNode[node] ?? []).map((guest) => ({
        path: configPath(guest, node),
        // Otherwise Proxmox answers with the pending changes applied.
        params: { current: '1' },
        node,
        guest: guest.id,
      })),
    ),
    {
      topic: 'replication',
      requests: [{ path: '/cluster/replication' }, ...up.map((node) => ofNode(node, 'replication'))],
    },
  ];
}
