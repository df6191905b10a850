import { afterEach } from 'vitest';
import { StandIn, type ClusterState } from '../../../libs/proxmox/test/stand-in';
import { uniqueName, type Client } from './support';

/** Connects clusters to stand-ins of their own. After each test, a cluster goes before its stand-in, so that no sync outlives it. */
export function useConnections(api: () => Client) {
  const nodes: StandIn[] = [];
  const paths: string[] = [];
  afterEach(async () => {
    await Promise.all(paths.splice(0).map((path) => api().delete(path)));
    await Promise.all(nodes.splice(0).map((node) => node.stop()));
  });

  async function serve(state: ClusterState, name?: string) {
    nodes.push(await StandIn.start(state, name));
    return nodes.at(-1)!;
  }

  async function connect(state: ClusterState, settings = {}) {
    const [node, name] = [await serve(state), uniqueName('live')];
    const path = `/clusters/${name}`;
    paths.push(path);
    const answer = await api().post('/connections', {
      name,
      ...node.endpoint,
      intervalSeconds: 3600,
      ...settings,
    });
    return {
      node,
      name,
      path,
      answer,
      sync: () => api().post(`${path}/connection/sync`),
      write: (...changes) => api().post(`${path}/changes`, { changes }),
      read: async (what: string) => (await api().get(`${path}/${what}`)).body,
    };
  }

  return { serve, connect };
}
